# The agent against IoTDB's official server jars: see docs/internals/agent.md.

IOTDB_RELEASES := $(shell sed -n 's/^pipe *= *//p' java-bindings/weir-iotdb/src/main/resources/io/weir/iotdb/host/releases.properties)
IOTDB_JARS := java-bindings/releases/target/servers

.PHONY: test-releases

test: test-releases

test-releases: native java-bindings/testbed/target/hosts/2.0.12 $(IOTDB_RELEASES:%=$(IOTDB_JARS)/iotdb-server-%.jar)
	$(MAVEN) -pl releases -am '-Dtest=io/weir/releases/**/*Test' -Dsurefire.failIfNoSpecifiedTests=false test

# Later versions of this plugin also read the jar's POM, whose parent is not always published.
$(IOTDB_JARS)/iotdb-server-%.jar:
	$(MAVEN) -q -N org.apache.maven.plugins:maven-dependency-plugin:2.8:copy \
	  -Dartifact=org.apache.iotdb:iotdb-server:$* '-DoutputDirectory=$(abspath $(@D))'
