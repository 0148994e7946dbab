#!/bin/sh
# Fails if a program that was written or built against a release's jars would break on today's.
# Usage: java-api.sh RELEASED_TREE JAR_FOLDER JAPICMP_JAR
set -eu
released=$1 today=$2 japicmp=$3

compare() {
  jar=$1
  shift
  java -jar "$japicmp" --old "$released/java-bindings/$jar/target/$jar.jar" --new "$today/$jar.jar" \
    --only-incompatible --error-on-binary-incompatibility --error-on-source-incompatibility "$@"
}

compare weir

# The agent's only API is its JMX bean. The rest of its jar extends IoTDB, which is not at hand.
bean=io.weir.iotdb.ops.WeirMXBean
reports=$(javap -cp "$released/java-bindings/weir-iotdb/target/weir-iotdb.jar" $bean |
  grep -o 'io\.weir\.[a-z.]*[A-Za-z]*Report' | tr '\n' ';')
compare weir-iotdb --include "$reports$bean" --ignore-missing-classes
