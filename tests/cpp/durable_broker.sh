#!/bin/sh
# Kills the durable broker twice with work in flight, lets it drain, and compares what it had called
# stored with what it handled and its dead letters. Usage: durable_broker.sh BROKER
set -eu
broker=$(realpath "$1")
work=$(mktemp -d)
pid=
trap '[ -z "$pid" ] || kill -9 "$pid"; rm -rf "$work"' EXIT
cd "$work"
export LC_ALL=C
mkfifo output

fail() {
  echo "durable-broker: $1" >&2
  exit 1
}

# The values rise, and every 500th is no number.
readings() {
  seq "$1" "$(($1 + 4999))" | awk '{ print "device-" $1 % 41, ($1 % 500 ? "" : "bad-") $1 }'
}

# A pipe holds too little for the broker to get to its end before the kill.
run_and_kill() {
  readings "$1" >input
  "$broker" db <input >output &
  pid=$!
  {
    handled=0
    while [ $handled -lt 1500 ]; do
      read -r line || fail 'ended by itself'
      echo "$line"
      case $line in worker-*) handled=$((handled + 1)) ;; esac
    done
    if "$broker" db </dev/null 2>refusal; then fail 'let a second broker in'; fi
    kill -9 "$pid"
    cat
  } <output >"run-$2"
  wait "$pid" 2>/dev/null || true
  pid=
  grep -q locked refusal || fail "a second broker said: $(cat refusal)"
}

run_and_kill 10001 1
run_and_kill 20001 2
timeout 120 "$broker" db </dev/null >run-3

grep -q . run-3 || fail 'was not killed with a backlog'
[ "$(sqlite3 db 'SELECT count(*) FROM events')" = 0 ] || fail 'kept settled events'
sqlite3 db 'SELECT line FROM dead_letters' | sort >dead
sed -n 's/^stored //p' run-* | sort >stored
sed -n 's/^worker-. //p' run-* | sort -u >handled
[ -z "$(sort dead handled | comm -23 stored -)" ] || fail 'lost events'
[ -s dead ] || fail 'has no dead letters'
[ -z "$(grep -v bad- dead; uniq -d dead)" ] || fail 'has wrong dead letters'
[ "$(grep -c . run-3)" -lt "$(wc -l <handled)" ] || fail 'began anew after a restart'
[ "$(grep -ho '^worker-.' run-* | sort -u | wc -l)" -gt 1 ] || fail 'had one worker do all'
# Within a run a key only rises. A restart may go back, but never to an event that it had passed over.
awk 'FNR == 1 { split("", last) }
  /^worker-/ {
    if ($3 <= last[$2] + 0 || ($3 < newest[$2] + 0 && !($3 in seen))) { print; exit 1 }
    last[$2] = $3; seen[$3]
    if ($3 > newest[$2] + 0) newest[$2] = $3
  }' run-* || fail 'broke the order of a key'
echo "ok durable-broker: $(wc -l <stored) events stored, $(wc -l <dead) dead letters, none missing"
