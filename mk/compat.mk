# What the last release's manual shows, on today's build: see docs/internals/testing.md.
# The clone must have that commit, so it cannot be shallow.

RELEASED := 72f3ef47b5c742f1b3dd63007003ef89098ca5ec
COMPAT_OUT := target/compat

.PHONY: compat

compat: build $(if $(IOTDB_LIB),,java-bindings/testbed/target/hosts/2.0.12)
	rm -rf $(COMPAT_OUT)
	mkdir -p $(COMPAT_OUT)
	git archive $(RELEASED) docs examples include tests/c | tar -x -C $(COMPAT_OUT)
	tests/compat/abi.sh $(COMPAT_OUT)/include include dist/lib/libweir.so
	tests/compat/examples.sh $(COMPAT_OUT)
	tests/compat/agent.sh $(COMPAT_OUT)/docs '$(HOST_LIB)'
