#!/bin/bash
# The C tests and the examples under Wine.
# shellcheck source=tests/platforms/wine.sh
. tests/platforms/wine.sh

unpack windows-x86_64 bin/weir.dll
if x86_64-w64-mingw32-objdump -p "$prefix/bin/weir.dll" | grep 'DLL Name: lib'; then
  fail "the DLL needs one of MinGW's"
fi

# Windows has no fork, which process.h uses.
mapfile -t tests < <(grep -L '"process.h"' tests/c/*_test.c)
"$CC" -std=c99 -I"$prefix/include" -o "$prefix/bin/c-tests.exe" tests/c/{check,host,every_call}.c "${tests[@]}" \
  "$prefix/lib/libweir.dll.a" -static -pthread
wine "$prefix/bin/c-tests.exe" >"$work/c-tests"
link_example Windows
shows_the_first_poll wine "$work/cmake/static.exe"
WINEPATH=$(windows_path "$prefix/bin") shows_the_first_poll wine "$work/cmake/shared.exe"
echo "ok windows-x86_64: the C example; C tests: $(grep passed "$work/c-tests")"

mkdir "$work/temporary folder"
run_java_examples "$jar;$(windows_path "$work/classes")" \
  wine_java -Djava.io.tmpdir="$(windows_path "$work/temporary folder")"
left=$(find "$work/temporary folder" -mindepth 1 -maxdepth 1 | wc -l)
[ "$left" -le 1 ] || fail "three starts left $left copies of the DLL"
echo 'ok windows-x86_64: the Java examples, which leave no more than the last copy of the DLL'
