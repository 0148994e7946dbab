# IOTDB_LIB=DIR adds IoTDB's consensus broker, from the jars in DIR, to the peers.

BENCH = java-bindings/benchmarks/target

.PHONY: bench bench-rust bench-build

bench: bench-build
	java -Dfile.encoding=UTF-8 \
	  -cp "$(BENCH)/classes:$$(cat $(BENCH)/classpath)$(if $(IOTDB_LIB),:$(IOTDB_LIB)/*)" \
	  io.weir.benchmarks.Main dist
	$(MAKE) bench-rust

bench-rust:
	cargo bench --locked --bench cases

bench-build: native
	$(MAVEN) -q -DskipTests -pl weir,benchmarks package
