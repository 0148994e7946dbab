#!/bin/sh
# Installs the last commit for C, C++, Java and Rust from a scratch clone, removes that clone, and
# uses each install from another folder. Maven works in a scratch repository, not the user's.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
repository=-Dmaven.repo.local=$work/maven

git clone -q --bare "$(dirname "$0")/../.." "$work/weir.git"
git clone -q "$work/weir.git" "$work/checkout"
make -s -C "$work/checkout" install install-java DESTDIR="$work/staged" PREFIX=/opt/weir MVN="mvn $repository"
mkdir "$work/hosts"
cp -R "$work/checkout/tests" "$work/checkout/examples" "$work/hosts"
rm -rf "$work/checkout"
cd "$work/hosts"

mv "$work/staged/opt/weir" "$work/prefix"
tests/install/native.sh "$work/prefix" build

for artifact in weir weir-iotdb; do
  set -- "$work/maven/io/weir/$artifact"/*/"$artifact"-*[0-9].jar
  module=io.$(echo "$artifact" | tr - .)
  jar --describe-module --file "$1" | grep -q "^$module@"
  jar --list --file "${1%.jar}-sources.jar" | grep -q '\.java$'
  jar --list --file "${1%.jar}-javadoc.jar" | grep -qx index.html
  echo "ok $artifact has sources, Javadoc and the module name $module"
done
mvn -B -q "$repository" -f examples/java/pom.xml compile
tests/install/java.sh "$work"/maven/io/weir/weir/*/weir-*[0-9].jar examples/java/target/classes

cargo new -q --vcs none rust-host
cp examples/first_poll.rs rust-host/src/main.rs
(cd rust-host && cargo add -q weir-broker --git "file://$work/weir.git" && cargo run -q) | diff examples/first_poll.out -
echo 'ok a crate that depends on Weir by a git URL'
