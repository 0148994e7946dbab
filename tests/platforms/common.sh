# shellcheck shell=bash
# What the tests of a release share. Each runs from the top folder, with RELEASE naming the folder
# that `make dist` filled and VERSION its version.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
jar=$RELEASE/weir-$VERSION.jar
agent=$RELEASE/weir-iotdb-$VERSION.jar

fail() {
  echo "not ok $1" >&2
  exit 1
}

# Unpacks a platform's archive as $prefix, and sees that both jars hold its library.
# Usage: unpack PLATFORM LIBRARY_IN_THE_ARCHIVE
unpack() {
  prefix=$work/weir-$VERSION-$1
  tar -xzf "$RELEASE/$(basename "$prefix").tar.gz" -C "$work"
  for holder in "$jar" "$agent"; do
    unzip -p "$holder" "io/weir/native/$1/$(basename "$2")" | cmp - "$prefix/$2"
  done
}

# Links the C example as $work/cmake/shared and $work/cmake/static, with the compiler in CC.
# Usage: link_example CMAKE_SYSTEM_NAME [CMAKE_OPTION...]
link_example() {
  cmake -S tests/platforms -B "$work/cmake" -DWeir_DIR="$prefix/lib/cmake/Weir" \
    -DCMAKE_SYSTEM_NAME="$1" "${@:2}" >/dev/null
  cmake --build "$work/cmake" >/dev/null
}

compile_java() {
  javac --release 8 -Xlint:-options -cp "$jar" -d "$work/classes" "$@"
}

shows_the_first_poll() {
  "$@" | diff --strip-trailing-cr examples/first_poll.out -
}

# Usage: run_java_examples CLASS_PATH JAVA...
run_java_examples() {
  compile_java examples/java/src/main/java/example/*.java
  shows_the_first_poll "${@:2}" -cp "$1" example.FirstPoll
  for example in DirectBroker MailServer; do
    "${@:2}" -cp "$1" "example.$example" >"$work/shown"
  done
}
