# Real IoTDB clusters: see docs/testbed.md. IOTDB_LIB=DIR takes the jars in DIR as the host.

TESTBED := java-bindings/testbed/run

.PHONY: testbed demo test-iotdb faults chaos test-alerts

test: test-iotdb

testbed: build
	$(MAVEN) -q -pl testbed -DskipTests package

demo: testbed
	$(TESTBED) demo

test-iotdb: testbed
	$(MAVEN) -pl testbed $(if $(IOTDB_LIB),'-Diotdb.lib=$(abspath $(IOTDB_LIB))') '-Dtest=*Test,*IT' test

# FAULTS=N and SEED=N choose the schedule, and ORDERING=WORD the setting of that name.
faults: testbed
	$(TESTBED) faults $(if $(FAULTS),--faults $(FAULTS)) $(if $(SEED),--seed $(SEED)) \
	  $(if $(ORDERING),--ordering $(ORDERING))

chaos: testbed
	$(TESTBED) chaos

test-alerts:
	promtool test rules tests/alerts.yml
