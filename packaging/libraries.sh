#!/bin/sh
# Copies the libraries that Cargo built for one platform, under the names that hosts look for.
# Usage: libraries.sh FROM TO
set -eu
from=$1 to=$2

versioned() {
  install -p -m 755 "$from/$1" "$to/$2"
  ln -sf "$2" "$to/$1"
}

install -d "$to"
"$(dirname "$0")/private-runtime.sh" "$from/libweir.a" "$to/libweir.a"
if [ -e "$from/weir.dll" ]; then
  install -p -m 755 "$from/weir.dll" "$to"
  install -p -m 644 "$from/libweir.dll.a" "$to"
elif [ -e "$from/libweir.dylib" ]; then
  versioned libweir.dylib libweir.1.dylib
else
  versioned libweir.so libweir.so.1
fi
