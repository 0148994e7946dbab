#!/bin/bash
# Links the C example for macOS, where nothing can be run from here. Usage: macos.sh PROCESSOR
# shellcheck source=tests/platforms/common.sh
. tests/platforms/common.sh

unpack "macos-$1" lib/libweir.dylib
# CMake asks this command whether macOS knows @rpath.
printf '#!/bin/sh\necho 11.0\n' | install /dev/stdin "$work/sw_vers"
PATH=$PATH:$work CC="python3 -m ziglang cc -target $1-macos" link_example Darwin
grep -qa '@rpath/libweir.1.dylib' "$work/cmake/shared" || fail 'a host does not record the install name'
grep -qa _Java_io_weir_Native_version "$prefix/lib/libweir.1.dylib" || fail 'the library lacks JNI'
echo "ok macos-$1: the C example links"
