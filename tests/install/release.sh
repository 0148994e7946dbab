#!/bin/sh
# Checks a release: for each processor, the newest glibc that its library needs, that the jars hold
# that same library, and the C tests, under qemu-user where the processor is not this machine's.
# Usage: release.sh FOLDER VERSION GLIBC PROCESSOR...
set -eu
release=$1 version=$2 glibc=$3
shift 3
tests=$(dirname "$0")/../c
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for processor; do
  prefix=$work/weir-$version-linux-$processor
  tar -xzf "$release/$(basename "$prefix").tar.gz" -C "$work"
  needed=$(readelf -V "$prefix/lib/libweir.so" | sed -n 's/.*Name: GLIBC_\([0-9.]*\).*/\1/p' | sort -V | tail -n 1)
  printf '%s\n' "${needed:?}" "$glibc" | sort -cV
  for jar in weir weir-iotdb; do
    unzip -p "$release/$jar-$version.jar" "io/weir/native/linux-$processor/libweir.so" | cmp - "$prefix/lib/libweir.so"
  done

  python3 -m ziglang cc -target "$processor-linux-gnu.$glibc" -std=c99 -I"$prefix/include" -o "$work/c-tests" \
    "$tests/check.c" "$tests/host.c" "$tests/every_call.c" "$tests"/*_test.c \
    -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lweir -pthread
  if [ "$processor" = "$(uname -m)" ]; then
    "$work/c-tests" >"$work/shown"
  else
    "qemu-$processor" -L "/usr/$processor-linux-gnu" "$work/c-tests" >"$work/shown"
  fi
  echo "ok $processor: needs glibc $needed; C tests: $(tail -n 1 "$work/shown")"
done
