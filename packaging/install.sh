#!/bin/sh
# Lays out the C and C++ library under a prefix. Nothing in it names the prefix, so it can be moved.
# Usage: install.sh FOLDER_OF_LIBRARIES PREFIX VERSION
set -eu
from=$1 prefix=$2 version=$3
here=$(dirname "$0")
lib=$prefix/lib

install -d "$prefix/include" "$lib/pkgconfig" "$lib/cmake/Weir" "$prefix/share/doc/weir" "$prefix/share/weir"
install -m 644 "$here/../include/weir.h" "$here/../include/weir.hpp" "$prefix/include"
install -m 644 "$here/../LICENSE" "$prefix/share/doc/weir"
install -m 644 "$here/weir-alerts.yml" "$here/weir-dashboard.json" "$prefix/share/weir"
install -m 644 "$from/libweir.a" "$lib"
install -m 755 "$from/libweir.so" "$lib/libweir.so.1"
ln -sf libweir.so.1 "$lib/libweir.so"
for file in pkgconfig/weir.pc cmake/Weir/WeirConfig.cmake cmake/Weir/WeirConfigVersion.cmake; do
  sed "s/@VERSION@/$version/" "$here/$(basename "$file")" >"$lib/$file"
  chmod 644 "$lib/$file"
done
