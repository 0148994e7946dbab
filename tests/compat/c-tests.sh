#!/bin/sh
# Builds a release's C tests with its own header, and runs them on today's library.
# Usage: c-tests.sh RELEASED_TREE LIBRARY_FOLDER
set -eu
lib=$(realpath "$2")
cd "$1"

# A release's tests want their own ABI number, where a host accepts a later one.
sed -i 's/EQUAL(weir_abi_version(), WEIR_ABI_VERSION)/EQUAL(weir_abi_version() >= WEIR_ABI_VERSION, 1)/' tests/c/*_test.c

"${CC:-cc}" -std=c99 -Iinclude -o c-tests tests/c/check.c tests/c/host.c tests/c/every_call.c tests/c/*_test.c \
  -L"$lib" -lweir -pthread
LD_LIBRARY_PATH=$lib ./c-tests
