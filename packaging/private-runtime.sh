#!/bin/sh
# Copies libweir.a with new names for its part of Rust's runtime, which every other Rust static
# library defines too. Usage: private-runtime.sh CARGOS_ARCHIVE NEW_ARCHIVE
set -eu
from=$1 to=$2
export LC_ALL=C
renamings=$(mktemp)
trap 'rm -f "$renamings"' EXIT

# Rustup's takes the objects of every platform. A distribution's Rust may come without it.
objcopy=$(rustc --print target-libdir)/../bin/rust-objcopy
[ -x "$objcopy" ] || objcopy=objcopy

# No nm that is sure to be there reads every platform, and a match that is no symbol does no harm.
# The compiler's built-ins are C's too, so a program must have one copy of them.
{
  echo rust_eh_personality
  grep -aoE '(_RN|_RI|_ZN|anon\.)[[:alnum:]_.$]+' "$from" | grep -v compiler_builtins
} | sort -u | awk '{
  # Each also as Mach-O spells it, and as ELF and MinGW name a pointer to it. Demanglers take a suffix.
  count = split(",_,DW.ref.,.refptr.,__imp_", prefixes, ",")
  for (i = 1; i <= count; i++) print prefixes[i] $0, prefixes[i] $0 ".weir"
}' >"$renamings"

# Rustup's needs the LLVM that lies beside rustc.
llvm=$(rustc --print sysroot)/lib
LD_LIBRARY_PATH=$llvm DYLD_LIBRARY_PATH=$llvm "$objcopy" --redefine-syms="$renamings" "$from" "$to"
chmod 644 "$to"
