# IOTDB_LIB=DIR adds IoTDB's consensus broker, from the jars in DIR, to the peers.

BENCH = java-bindings/benchmarks/target
# Without the host's logger: the benchmarks bring a silent one.
HOST_JARS = $(if $(IOTDB_LIB),$(filter-out $(wildcard $(IOTDB_LIB)/logback-*),$(wildcard $(IOTDB_LIB)/*.jar)))

.PHONY: bench bench-rust bench-build

bench: bench-build
	java -Dfile.encoding=UTF-8 \
	  -cp "$(BENCH)/classes:$$(cat $(BENCH)/classpath)$(subst $() ,,$(HOST_JARS:%=:%))" \
	  io.weir.benchmarks.Main dist
	$(MAKE) bench-rust

bench-rust:
	cargo bench --locked --bench cases

bench-build: native
	$(MAVEN) -q -DskipTests -pl weir,benchmarks package
