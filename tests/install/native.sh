#!/bin/sh
# Builds and runs C and C++ hosts against an installed Weir, by pkg-config and by CMake.
# Usage: native.sh PREFIX BUILD_FOLDER. It needs only the folders tests/ and examples/ of the source.
set -eu
prefix=$(cd "$1" && pwd)
build=$2
source=$(cd "$(dirname "$0")/../.." && pwd)
warnings='-Wall -Wextra -pedantic -Werror'
mkdir -p "$build"

readelf -d "$prefix/lib/libweir.so" >"$build/dynamic"
grep -q 'SONAME.*\[libweir.so.1\]' "$build/dynamic"
if grep 'NEEDED.*\(jvm\|java\)' "$build/dynamic"; then exit 1; fi

flags=$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs weir)
# shellcheck disable=SC2086 # each holds several words
"${CC:-cc}" -std=c99 $warnings -o "$build/first-poll" "$source/examples/c/first_poll.c" $flags
LD_LIBRARY_PATH=$prefix/lib "$build/first-poll" | diff "$source/examples/first_poll.out" -

CFLAGS=$warnings CXXFLAGS=$warnings cmake -S "$source/tests/cpp" -B "$build" -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
cmake --build "$build" --parallel 2 >/dev/null
"$build/first-poll-static" | diff "$source/examples/first_poll.out" -
"$build/cpp-tests" --gtest_brief=1
"$source/tests/cpp/log_server.sh" "$build/log-server/log-server"
"$source/tests/cpp/durable_broker.sh" "$build/durable-broker/durable-broker"
