#!/bin/bash
# The C tests and the examples, under qemu-user where the processor is not this machine's.
# Usage: linux.sh PROCESSOR LIBC ROOT. LIBC is musl, or gnu.VERSION with the oldest glibc that must
# do. ROOT holds that processor's C libraries, and its JRE unless it is this machine's.
# shellcheck source=tests/platforms/common.sh
. tests/platforms/common.sh
processor=$1 libc=$2 root=$3
# The runtime of zig's sanitizer needs a newer musl than Debian's.
export CC="python3 -m ziglang cc -target $processor-linux-$libc -fno-sanitize=undefined"
run=()
java=(java)
tests=(tests/c/*_test.c)
if [ "$processor" != "$(uname -m)" ]; then
  # qemu-user aborts when the child of a process with threads starts one.
  mapfile -t tests < <(printf '%s\n' "${tests[@]}" | grep -v fork_test)
  run=("qemu-$processor" -L "$root")
  java=("${run[@]}" "$root"/usr/lib/jvm/java-17-*/bin/java)
fi

if [ "$libc" = musl ]; then
  platform=linux-musl-$processor
  unpack "$platform" lib/libweir.so
  run+=("$root/lib/ld-musl-$processor.so.1")
else
  platform=linux-$processor
  unpack "$platform" lib/libweir.so
  needed=$(readelf -V "$prefix/lib/libweir.so" | sed -n 's/.*Name: GLIBC_\([0-9.]*\).*/\1/p' | sort -V | tail -n 1)
  printf '%s\n' "${needed:?}" "${libc#gnu.}" | sort -cV
  run_java_examples "$jar:$work/classes" "${java[@]}"
  echo "ok $platform: needs glibc $needed; the Java examples"
fi

$CC -std=c99 -I"$prefix/include" -o "$work/c-tests" tests/c/{check,host,every_call}.c "${tests[@]}" \
  -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lweir -pthread
"${run[@]}" "$work/c-tests" >"$work/shown"
# With gcc the unwinder comes unasked.
LDFLAGS='-lunwind -dynamic' link_example Linux
shows_the_first_poll "${run[@]}" "$work/cmake/shared"
shows_the_first_poll "${run[@]}" "$work/cmake/static"
echo "ok $platform: the C example; C tests: $(tail -n 1 "$work/shown")"
