#!/bin/bash
# Unpacks Debian's packages for a processor into a folder, and leaves the system's apt as it is.
# Usage: debian-root.sh FOLDER PROCESSOR PACKAGE...
set -euo pipefail
root=$(realpath -m "$1")
declare -A architectures=([x86_64]=amd64 [aarch64]=arm64)
architecture=${architectures[$2]}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

mkdir -p lists/partial root
touch status
apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
  -o "Dir::State::lists=$work/lists" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work"
  -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
"${apt[@]}" download "${@:3}"
for package in *.deb; do
  dpkg -x "$package" root
done
find root -lname '/*' | while read -r link; do
  ln -sfnr "root$(readlink "$link")" "$link"
done
mkdir -p "$(dirname "$root")"
mv root "$root"
