# The poll's peer is IoTDB 2.0.12's broker from Maven, or with IOTDB_LIB=DIR that of the jars in DIR.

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
	cargo bench --locked --bench cases --bench growth

bench-build: native
	$(MAVEN) -q -DskipTests $(if $(IOTDB_LIB),,-Ppeer) -pl weir,benchmarks package
