#!/bin/bash
# The agent's start by the manual's line for datanode-env.bat, the command line, and the unit tests
# of the agent's files, under Wine. Usage: windows-agent.sh IOTDB_LIB JUNIT_JAR
# shellcheck source=tests/platforms/wine.sh
. tests/platforms/wine.sh
lib=$(windows_path "$1")
install -D "$agent" "$WINEPREFIX/drive_c/weir/weir-iotdb.jar"
compile_java tests/platforms/Waiting.java

weir() { wine_java -jar 'C:\weir\weir-iotdb.jar' "$@" >"$work/shown" 2>&1; }
says() { grep -q "$1" "$work/shown" || fail "$(cat "$work/shown")"; }
mailboxes() { find "$WINEPREFIX"/drive_c/users/*/AppData/Local -maxdepth 1 -name 'weir-iotdb-*'; }

weir check "$lib" --options enable-subscription=true || true
says 'Weir would serve every broker'

{
  grep -o 'set IOTDB_JMX_OPTS=.*' docs/agent.md
  echo "\"$(windows_path "$WINDOWS_JDK/bin/java.exe")\" -cp \"$lib\\*;$(windows_path "$work/classes")\" %IOTDB_JMX_OPTS% Waiting"
} >"$work/start.bat"
mkfifo "$work/input"
wine cmd /c "$(windows_path "$work/start.bat")" <"$work/input" >"$work/log" 2>&1 &
node=$!
exec 3>"$work/input"
until weir status; do
  if ! kill -0 "$node" || [ "$SECONDS" -gt 900 ]; then
    fail "$(cat "$work/log" "$work/shown")"
  fi
done
says 'Weir is active in IoTDB'

# Wine keeps a folder's list of access as its mode, with the user's rights as the group's too.
mode=$(stat -c %a "$(mailboxes)")
[ "$mode" = 770 ] || fail "the mailbox has the mode $mode"

exec 3>&-
wait "$node"
[ -z "$(mailboxes)" ] || fail 'the mailbox was left behind'
weir status || true
says 'No DataNode runs with Weir'
echo 'ok windows-x86_64: check, the start of the agent, and status'

wine_java -jar "$2" execute -cp "$agent;java-bindings/weir-iotdb/target/test-classes" --fail-if-no-tests \
  --disable-ansi-colors --details summary -p io.weir.iotdb.store -p io.weir.iotdb.losses >"$work/shown" 2>&1 ||
  fail "$(cat "$work/shown")"
echo "ok windows-x86_64: spilled pages and the record of losses: $(grep -o '[0-9]* tests successful' "$work/shown")"
