#!/bin/bash
# Installs the agent into a copy of an unpacked IoTDB as the README says, starts that with IoTDB's
# own scripts on the JDK in JAVA_HOME, and reads rows through Weir with the stock client.
# The nodes run in a network namespace that has only loopback.
set -euo pipefail
if [ -z "${WEIR_CONFINED:-}" ]; then
  WEIR_CONFINED=1 exec unshare --map-root-user --net "$0" "$@"
fi
ip link set lo up

iotdb=$(realpath "${1:?usage: $0 IOTDB_HOME}")
root=$(realpath "$(dirname "$0")/../..")
node_java=${JAVA_HOME:+$JAVA_HOME/bin/}java
home=$(mktemp -d)
nodes=()
trap 'kill -9 "${nodes[@]}"; wait 2>/dev/null; rm -rf "$home"' EXIT
cp -R "$iotdb/sbin" "$iotdb/conf" "$home"
ln -s "$iotdb/lib" "$home/lib"
cp "$root/dist/weir-iotdb.jar" "$home"
cd "$home"
export WEIR_RUN_DIR=$home
# With these set, IoTDB's scripts would run on the original's settings and data.
unset "${!IOTDB_@}" "${!CONFIGNODE_@}"

fail() {
  tail -n 30 ./*.out
  echo "not ok $1"
  exit 1
}

await() {
  for _ in $(seq 240); do
    grep -qs "$2" "$1" && return
    sleep 1
  done
  fail "$1 never said: $2"
}

# The README's lines for datanode-env.sh: one for every JDK, and one more from JDK 24 on.
sed -i 's/^MEMORY_SIZE=$/MEMORY_SIZE=3G/' conf/*-env.sh
grep '^IOTDB_JMX_OPTS=.*-javaagent' "$root/README.md" | sed "s#/opt/weir#$home#" >>conf/datanode-env.sh
jdk=$("$node_java" -XshowSettings:properties -version 2>&1 | sed -n 's/.*java.specification.version = \(1\.\)\?//p')
if [ "$jdk" -ge 24 ]; then
  grep '^IOTDB_JMX_OPTS=.*native-access' "$root/README.md" >>conf/datanode-env.sh
fi
"$node_java" -jar weir-iotdb.jar check lib >check.out 2>&1 || fail check

bash sbin/start-confignode.sh >confignode.out 2>&1 &
nodes+=($!)
await confignode.out 'successfully started'
bash sbin/start-datanode.sh >datanode.out 2>&1 &
nodes+=($!)
await datanode.out 'set up successfully'
grep -h 'Weir: active in' logs/log_datanode_all.log || fail 'the log does not say active'

java -cp "$root/java-bindings/testbed/target/testbed.jar:lib/*" \
  -Dlogback.configurationFile=testbed-logback.xml -Diotdb.lib=lib io.weir.testbed.FirstRows \
  "$node_java" -jar weir-iotdb.jar status >status.out 2>&1 || fail 'the rows did not come'
grep 'DataRegion.* reader ' status.out || fail 'exclusive=* gave the Region no owner'
if grep '^WARNING.*\(restricted\|weir\)' datanode.out check.out status.out; then
  fail 'the JDK warns of Weir'
fi
echo "ok the README's install on JDK $jdk"
