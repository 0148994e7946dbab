#!/bin/sh
# Gives today's agent every option and every setting of a release's manual.
# Usage, from the top folder: agent.sh RELEASED_DOCS IOTDB_LIB_FOLDER
set -eu
docs=$1 host=$2
file=$(dirname "$0")/released.properties
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

weir() { java -jar dist/weir-iotdb.jar "$@"; }

# It lists the settings as the file spells them.
weir settings --check "$file" >"$work/shown" || cat "$work/shown"
sed -n 's/^  //p' "$work/shown" >"$work/read"
grep -v '^#' "$file" | diff - "$work/read"
echo "ok a settings file of $(wc -l <"$work/read") lines"

own="enable-subscription=true,exclusive=orders_*,exclusive=audit_?,settings=$file,discard-after=5"
own="$own,pipe-events-per-poll=4,prefetch-mb=32,replay-memory-mb=64,spill-dir=$work"
by_topic='ordering@orders_*=strict,ordering@logs_*=none,rejoin-wait-ms@*=10s'
weir check "$host" --options "$own,$by_topic" >"$work/shown" || { cat "$work/shown" && exit 1; }

# Each setting with its default of then, and each repair off, which `check` answers with a warning.
# shellcheck disable=SC2016 # the backquotes are Markdown's
settings=$(sed -n '/queue-capacity/d; s/^| `\([a-z-]*\)` | [^|]* | `\([^`]*\)` |.*/\1=\2/p' "$docs/settings.md")
# shellcheck disable=SC2016
repairs=$(sed -n '/^## Repairs/,/^## What/ s/^| `\([a-z-]*\)` |.*/repairs=-\1/p' "$docs/consensus.md")
# CHANGELOG.md tells users to take these out.
removed='wal-index|bind-at-start|replay-start|kept-reader|leader-returns|lag-gauge|wal-gaps'
printf '%s\n' "${settings:?}" "${repairs:?}" | grep -Evx "repairs=-($removed)" >"$work/options"
weir check "$host" --json --options "$(paste -s -d , "$work/options")" | grep -q '"problems"'
echo "ok the agent's own options, and $(wc -l <"$work/options") settings and repairs"
