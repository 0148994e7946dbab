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
"$here/libraries.sh" "$from" "$lib"
# What Rust's standard library needs beside libweir.a.
static_libs='-lpthread -ldl -lm'
if [ -e "$from/weir.dll" ]; then
  static_libs='-lntdll -luserenv -lws2_32 -ldbghelp'
  install -d "$prefix/bin"
  mv "$lib/weir.dll" "$prefix/bin"
fi
for file in pkgconfig/weir.pc cmake/Weir/WeirConfig.cmake cmake/Weir/WeirConfigVersion.cmake; do
  sed "s/@VERSION@/$version/; s/@STATIC_LIBS@/$static_libs/" "$here/$(basename "$file")" >"$lib/$file"
  chmod 644 "$lib/$file"
done
