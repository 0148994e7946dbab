#!/bin/sh
# Runs a release's Java examples with its own jar on today's library.
# Usage: java-examples.sh RELEASED_TREE LIBRARY_FOLDER
set -eu
library=$(realpath "$2/libweir.so")
cd "$1"
jar=java-bindings/weir/target/weir.jar
sources=examples/java/src/main/java/example

javac -cp "$jar" -d example-classes "$sources"/*.java
grep -l 'static void main' "$sources"/*.java | while read -r file; do
  name=$(basename "$file" .java)
  java -Xcheck:jni -Dweir.library.path="$library" -cp "$jar:example-classes" "example.$name" >"$name.out"
  echo "ok $name"
done
diff examples/first_poll.out FirstPoll.out
