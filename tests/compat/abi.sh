#!/bin/sh
# Holds the header and the shared library to abi.txt, a list that only grows: every function,
# constant, type and field offset that a host may have been built against.
# Usage: abi.sh LIBRARY [--renew]. --renew appends what is new, and never removes a line.
set -eu
export LC_ALL=C
here=$(dirname "$0")
header=$here/../../include/weir.h
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  echo "$1:" >&2
  cat "$work/difference" >&2
  exit 1
}

# A program that prints the header's declarations, without the names of parameters. A struct that
# may grow has no fixed size, and the ABI number is meant to rise.
{
  printf '#include <stdio.h>\n#include <weir.h>\nint main(void) {\n'
  awk '
    function fact(text, format, value) {
      printf "printf(\"%s%s\\n\"%s);\n", text, format, value ? ", (long long)" value : ""
    }
    /^#define WEIR_/ && NF == 3 && $2 != "WEIR_ABI_VERSION" { fact("constant " $2, " %lld", $2) }
    /^typedef .*;$/ { fact($0) }
    /^typedef struct .*\{$/ { name = $3; grows = 0 }
    name && /^  [a-z].*;$/ {
      sub(/^ +/, ""); sub(/;$/, ""); field = $NF; sub(/\[.*/, "", field)
      if (field == "struct_size") grows = 1
      fact("field " name ": " $0, " at %lld", "offsetof(" name ", " field ")")
    }
    name && /^\}/ { if (!grows) fact("size " name, " %lld", "sizeof(" name ")"); name = "" }
    /^[a-z].*weir_[a-z_]+\(/ {
      while ($0 !~ /;$/ && getline more) $0 = $0 more
      gsub(/ +/, " "); sub(/\(void\)/, "()"); gsub(/ ?[a-z_]+,/, ","); sub(/ ?[a-z_]+\);$/, ");")
      fact("function " $0)
    }' "$header"
  echo '}'
} >"$work/describe.c"
"${CC:-cc}" -I"$(dirname "$header")" -o "$work/describe" "$work/describe.c"
"$work/describe" >"$work/today"

sed -n 's/^function .*\(weir_[a-z_]*\)(.*/\1/p' "$work/today" | sort >"$work/declared"
nm -D --defined-only "$1" | awk '$3 !~ /^Java_io_weir_/ { print $3 }' | sort >"$work/exported"
diff "$work/declared" "$work/exported" >"$work/difference" ||
  fail "weir.h (<) and the library's exports (>) differ"

if grep -vxFf "$work/today" "$here/abi.txt" >"$work/difference"; then
  fail "hosts rely on these, which changed or are gone"
fi
if grep -vxFf "$here/abi.txt" "$work/today" >"$work/difference"; then
  [ "${2-}" = --renew ] || fail "these are new; raise the ABI number and run \`make header\`"
  cat "$work/difference" >>"$here/abi.txt"
fi
echo "ok $(wc -l <"$work/exported") functions, $(wc -l <"$here/abi.txt") facts of the ABI"
