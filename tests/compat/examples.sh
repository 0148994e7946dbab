#!/bin/sh
# Builds a release's examples against dist/ and runs them, and runs C programs that have that
# release's header on today's library. Usage, from the top folder: examples.sh RELEASED_TREE
set -eu
released=$1
examples=$released/examples
export LD_LIBRARY_PATH=dist/lib

first_poll() {
  what=$1
  shift
  "$@" >"$released/shown"
  diff "$examples/first_poll.out" "$released/shown"
  echo "ok $what"
}

build_c() {
  "${CC:-cc}" -std=c99 -o "$released/program" "$@" -Ldist/lib -lweir
}

build_c -I"$released/include" "$examples/c/first_poll.c"
first_poll 'C, built with its own header' "$released/program"

# The manual gives host.c as its poll over a host's own queues, and these tests drive it. Two of
# them count on defaults that have changed: that moves give no notice, and that nothing is paced.
tests=$released/tests/c
sed -i '/^TEST(a_large_event_travels_alone/,/^}/d; /^TEST(each_count_limit/,/^}/d' "$tests/poll_test.c"
build_c -I"$released/include" "$tests/check.c" "$tests/host.c" "$tests/poll_test.c"
"$released/program" >/dev/null
echo "ok C polls over a host's queues, built with their own header"

build_c -Iinclude "$examples/c/first_poll.c"
first_poll C "$released/program"

"${CXX:-c++}" -std=c++17 -Iinclude -o "$released/log-server" "$examples/log-server/main.cpp" -Ldist/lib -lweir -pthread
mkdir "$released/logs"
for name in a b c d; do seq 50000 >"$released/logs/$name.log"; done
timeout 120 "$released/log-server" "$released/logs" "$released/copies" --drain >/dev/null
diff -r -x .frontiers "$released/logs" "$released/copies"
echo 'ok C++'

javac -cp dist/weir.jar -d "$released/classes" "$examples"/java/src/main/java/example/*.java
for name in DirectBroker MailServer; do
  timeout 120 java -cp "dist/weir.jar:$released/classes" "example.$name" >/dev/null
done
first_poll Java java -cp "dist/weir.jar:$released/classes" example.FirstPoll

cargo build -q --locked --features jni --lib
rustc --edition 2024 --extern weir=target/debug/libweir.rlib -L target/debug/deps \
  -o "$released/program" "$examples/first_poll.rs"
first_poll Rust "$released/program"
