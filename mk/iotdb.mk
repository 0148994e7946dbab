# Real IoTDB clusters: see docs/testbed.md. IOTDB_LIB=DIR takes the jars in DIR as the host.

TESTBED := java-bindings/testbed/run

.PHONY: testbed demo test-iotdb chaos

test: test-iotdb

testbed: build
	$(MAVEN) -q -pl testbed -DskipTests package

demo: testbed
	$(TESTBED) demo

test-iotdb: testbed
	$(MAVEN) -pl testbed $(if $(IOTDB_LIB),'-Diotdb.lib=$(abspath $(IOTDB_LIB))') '-Dtest=*Test,*IT' test

chaos: testbed
	$(TESTBED) chaos
