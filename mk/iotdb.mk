# Real IoTDB clusters: see docs/testbed.md. IOTDB_LIB=DIR takes the jars in DIR as the host.

TESTBED := java-bindings/testbed
TESTBED_MAVEN := cd java-bindings && mvn -B -q -pl testbed

.PHONY: testbed demo test-iotdb chaos

testbed: build
	$(TESTBED_MAVEN) -DskipTests package

demo: testbed
	$(TESTBED)/run demo

test-iotdb: testbed
	$(TESTBED_MAVEN) $(if $(IOTDB_LIB),'-Diotdb.lib=$(abspath $(IOTDB_LIB))') '-Dtest=*IT' test

chaos: testbed
	$(TESTBED)/run chaos
