#!/bin/sh
# Runs every Java example on a jar alone, and the first also where the temporary folder is noexec.
# Usage: java.sh WEIR_JAR EXAMPLE_CLASSES. WEIR_TEST_JDKS names more JDKs to run them on.
set -eu
jar=$1 classes=$2
examples=$(dirname "$0")/../../examples
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

run_examples() {
  grep -rl 'static void main' "$examples/java/src" | while read -r file; do
    "$@" -cp "$jar:$classes" "example.$(basename "$file" .java)" >/dev/null
  done
  "$@" -cp "$jar:$classes" example.FirstPoll | diff "$examples/first_poll.out" -
  "$@" -p "$jar" --add-modules io.weir -cp "$classes" example.FirstPoll | diff "$examples/first_poll.out" -
  echo "ok examples on $("$@" -version 2>&1 | grep ' version ')"
}

run_examples java
for jdk in ${WEIR_TEST_JDKS-}; do
  run_examples "$jdk/bin/java"
done

# The mount exists only in a namespace of this one command.
with_noexec_tmp() {
  # shellcheck disable=SC2016 # the inner shell expands them
  unshare --map-root-user --mount sh -c 'mount -t tmpfs -o noexec none "$0" && exec "$@"' "$work/noexec" "$@"
}

mkdir "$work/noexec" "$work/home"
if ! with_noexec_tmp true; then
  echo 'SKIPPED the noexec folder: this user may not make a mount namespace'
  exit
fi
set -- -cp "$jar:$classes" example.FirstPoll
with_noexec_tmp java -Djava.io.tmpdir="$work/noexec" -Duser.home="$work/home" "$@" | diff "$examples/first_poll.out" -
with_noexec_tmp java -Dweir.tmpdir="$work/noexec" "$@" 2>&1 | grep -q 'failed to map.*-Dweir.tmpdir=FOLDER'
rmdir "$work/home" # which fails if a copy of the library was left there
echo 'ok a noexec temporary folder'
