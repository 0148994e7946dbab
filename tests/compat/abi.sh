#!/bin/sh
# Fails if a constant, type, field offset or function of a release's header has changed, or if one
# of its functions has left the library.
# Usage: abi.sh RELEASED_INCLUDE_FOLDER INCLUDE_FOLDER LIBRARY
set -eu
export LC_ALL=C
released=$1 today=$2 library=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
  echo "$1" >&2
  exit 1
}

# Prints a header's declarations, without the names of parameters. A struct that may grow has no
# fixed size.
describe() {
  {
    printf '#include <stdio.h>\n#include <weir.h>\nint main(void) {\n'
    awk '
      function fact(text, format, value) {
        printf "printf(\"%s%s\\n\"%s);\n", text, format, value ? ", (long long)" value : ""
      }
      /^#define WEIR_/ && NF == 3 { fact("constant " $2, " %lld", $2) }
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
      }' "$1/weir.h"
    echo '}'
  } | "${CC:-cc}" -I"$1" -x c -o "$work/describe" -
  "$work/describe"
}

functions() { sed -n 's/^function .*\(weir_[a-z_]*\)(.*/\1/p' "$@" | sort -u; }
abi_number() { sed -n 's/^constant WEIR_ABI_VERSION //p' "$1"; }

describe "$released" >"$work/released"
describe "$today" >"$work/today"

functions "$work/released" "$work/today" >"$work/declared"
nm -D --defined-only "$library" | awk '$3 !~ /^Java_io_weir_/ { print $3 }' | sort | diff "$work/declared" - ||
  fail "the two headers' functions (<) and the library's exports (>) differ"

# A function may leave the header, since its symbol stays.
functions "$work/today" | comm -13 - "$work/declared" | sed 's/$/(/' >"$work/excused"
echo WEIR_ABI_VERSION >>"$work/excused"
if grep -vxFf "$work/today" "$work/released" | grep -vFf "$work/excused"; then
  fail 'hosts rely on these, which changed or are gone'
fi
if [ "$(abi_number "$work/today")" -le "$(abi_number "$work/released")" ] &&
  grep -vxFf "$work/released" "$work/today"; then
  fail 'these are new, so WEIR_ABI_VERSION must rise'
fi
echo "ok $(wc -l <"$work/released") facts of the released ABI"
