# shellcheck shell=bash
# A Windows under Debian's wine64, with the JDK in WINDOWS_JDK. It is kept in target/wine.
# shellcheck source=tests/platforms/common.sh
. tests/platforms/common.sh
export CC=x86_64-w64-mingw32-gcc
export WINEPREFIX=$PWD/target/wine WINEDEBUG=-all
# No offers to download .NET or a browser, and no entries in the user's menus.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
trap '/usr/lib/wine/wineserver64 -k || true; rm -rf "$work"' EXIT

wine() { /usr/lib/wine/wine64 "$@"; }
wine_java() { wine "$WINDOWS_JDK/bin/java.exe" "$@"; }
windows_path() { realpath "$1" | sed 's,^,Z:,; s,/,\\,g'; }

umask 022 # so that a folder is open to others unless its maker has closed it

# Without a server that stays, each command would start Windows anew.
mkdir -p "$WINEPREFIX"
/usr/lib/wine/wineserver64 -p
wine wineboot >"$work/boot" 2>&1 || fail "Wine's start: $(cat "$work/boot")"
"$CC" -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" tests/platforms/process_prng.c
