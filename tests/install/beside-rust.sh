#!/bin/sh
# Links libweir.a and another Rust static library into one program, in either order, and runs it.
# The other is built by this rustc and by one more, if rustup has one. Usage: beside-rust.sh ARCHIVE
set -eu
weir=$1
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

link_and_run() {
  "${CC:-cc}" -I"$here/../../include" -o "$work/host" "$here/beside-rust/host.c" "$@" -lpthread -ldl -lm
  "$work/host" 2>"$work/panics" || { cat "$work/panics"; exit 1; }
}

# Usage: beside RUSTC...
beside() {
  "$@" --edition 2021 --crate-type staticlib -o "$work/other.a" "$here/beside-rust/other.rs"
  link_and_run "$weir" "$work/other.a"
  link_and_run "$work/other.a" "$weir"
  echo "ok beside a library of $("$@" -V)"
}

beside rustc
for toolchain in $(rustup toolchain list 2>/dev/null | cut -d' ' -f1); do
  if [ "$(rustc "+$toolchain" -V)" != "$(rustc -V)" ]; then
    beside rustc "+$toolchain"
    break
  fi
done
