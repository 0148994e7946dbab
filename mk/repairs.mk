# Runs each repair's scenario with that repair off, and demands that it fails.
# REPAIRS="a b" chooses among them.

.PHONY: test-repairs

test-repairs: testbed
	IOTDB_LIB='$(HOST_LIB)' $(TESTBED) repairs $(REPAIRS)
