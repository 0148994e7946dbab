# Runs each repair's scenario with that repair off, and demands that it fails.
# REPAIRS="a b" chooses among them.

.PHONY: test-repairs

test-repairs: REPAIRS_BED := $(abspath java-bindings/testbed/target)
test-repairs: testbed
	$(if $(JAVA_HOME),'$(JAVA_HOME)'/bin/)java -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xmx2g \
	  -cp '$(REPAIRS_BED)/testbed.jar:$(HOST_LIB)/*' -Dlogback.configurationFile=testbed-logback.xml \
	  '-Diotdb.lib=$(HOST_LIB)' '-Dtestbed.jar=$(REPAIRS_BED)/testbed.jar' \
	  '-Dweir.agent=$(or $(WEIR_AGENT),dist/weir-iotdb.jar)' \
	  io.weir.testbed.scenario.repairs.ProveRepairs $(REPAIRS)
