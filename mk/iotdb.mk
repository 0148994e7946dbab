# Real IoTDB clusters: see docs/internals/testbed.md. The host is 2.0.12. IOTDB_VERSION=2.0.1-beta takes that
# release, and IOTDB_LIB=DIR the jars in DIR.

TESTBED := java-bindings/testbed/run
HOSTS := java-bindings/testbed/target/hosts
IOTDB_VERSION ?= 2.0.12
HOST_LIB = $(abspath $(or $(IOTDB_LIB),$(HOSTS)/$(IOTDB_VERSION)))
BETA_SCENARIOS := loopback check live-tablets live-tsfiles many-pages file-lag two-topics near-frame \
  over-frame close nack push by-tablets restart

.PHONY: testbed demo test-iotdb test-iotdb-beta faults chaos test-alerts

test: test-iotdb test-iotdb-beta

testbed: build $(HOSTS)/2.0.12
	$(MAVEN) -q -pl testbed -DskipTests package

# The folder gets its name only once it is whole.
$(HOSTS)/2.0.12: java-bindings/testbed/host/pom.xml
	rm -rf $@ $@.part
	$(MAVEN) -q -f testbed/host org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies \
	  -DincludeScope=runtime '-DoutputDirectory=$(abspath $@.part)'
	mv $@.part $@

demo: testbed
	$(TESTBED) demo

# SCENARIOS="NAME..." runs only those scenarios or suites.
test-iotdb: testbed
	$(MAVEN) -pl testbed '-Diotdb.lib=$(HOST_LIB)' '-Dscenarios=$(SCENARIOS)' \
	  '-Dtest=$(if $(SCENARIOS),ScenariosIT,*Test,*IT)' test

test-iotdb-beta: testbed
	$(MAVEN) -pl testbed '-Diotdb.lib=$(abspath $(HOSTS)/2.0.1-beta)' '-Dscenarios=$(BETA_SCENARIOS)' \
	  -Dtest=ScenariosIT test

# FAULTS=N and SEED=N choose the schedule, ORDERING=WORD the setting of that name, and SIDE=stock
# the control.
faults: testbed
	$(TESTBED) faults $(if $(FAULTS),--faults $(FAULTS)) $(if $(SEED),--seed $(SEED)) \
	  $(if $(ORDERING),--ordering $(ORDERING)) $(if $(SIDE),--side $(SIDE))

chaos: testbed
	$(TESTBED) chaos

test-alerts:
	promtool test rules tests/alerts.yml
