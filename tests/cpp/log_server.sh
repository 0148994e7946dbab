#!/bin/sh
# Runs the example server on files that grow, kills it three times with work in flight, and compares
# the lines that went in with those that came out. Usage: log_server.sh SERVER
set -eu
server=$1
work=$(mktemp -d)
pid=
trap '[ -z "$pid" ] || kill -9 "$pid"; rm -rf "$work"' EXIT
mkdir "$work/in"
files='a.log b.log c.log d.log e.log'

fail() {
  echo "log-server: $1" >&2
  tail -n 20 "$work/shown" >&2
  exit 1
}

grow() {
  for file in $files; do
    seq -f "$file, round $1, line %g" "$2" >>"$work/in/$file"
  done
}

await() {
  for _ in $(seq 600); do
    if grep -q "$1" "$work/shown"; then return; fi
    sleep 0.1
  done
  fail "never showed '$1'"
}

lines_before_frontiers() {
  for frontier in "$work"/out/.frontiers/*.log; do
    head -c "$(cat "$frontier")" "$work/in/$(basename "$frontier")"
  done | wc -l
}

for moment in 'a worker died' 'was evicted' 'a worker left'; do
  grow "$moment" 4000
  : >"$work/shown"
  "$server" "$work/in" "$work/out" >"$work/shown" &
  pid=$!
  await 'log  *worker-[0-9]*  *[1-9][0-9]*  catching_up'
  printf 'half a ' >>"$work/in/a.log"
  await "$moment"
  grow "after '$moment'" 1000
  kill -9 "$pid"
  wait "$pid" 2>/dev/null || true
  pid=
done

total=$(cat "$work"/in/*.log | wc -l)
done_before=$(lines_before_frontiers)
[ "$done_before" -gt 0 ] || fail 'stored no frontier'
timeout 120 "$server" "$work/in" "$work/out" --drain >"$work/shown"
grep -qx "served $((total - done_before)) lines" "$work/shown" || fail 'did not resume at its frontiers'
diff -rq -x .frontiers "$work/in" "$work/out" || fail 'lost lines'
echo "ok log-server: $total lines in and out; the last run resumed after $done_before"
