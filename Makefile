# `make build`, `make test` and `make demo` fetch what they need, given Rust, a JDK, Maven and a C
# compiler. The other targets are in mk/.

MVN ?= mvn
MAVEN = cd java-bindings && $(MVN) -B -ntp
PLATFORM := $(shell uname -s | tr '[:upper:]' '[:lower:]')-$(shell uname -m)

.PHONY: build native test test-rust test-java lint lint-rust lint-java lint-ci format clean
.NOTPARALLEL:

build: native
	$(MAVEN) -q -Dmaven.test.skip -pl weir,weir-iotdb package
	cp java-bindings/weir/target/weir.jar java-bindings/weir-iotdb/target/weir-iotdb.jar dist/

# Cargo skips link-time optimization if it builds the rlib too.
native:
	cargo rustc --release --locked --features jni --lib --crate-type cdylib,staticlib
	mkdir -p dist/lib target/natives/$(PLATFORM)
	cp -p target/release/libweir.so target/release/libweir.a dist/lib/
	ln -sf libweir.so dist/lib/libweir.so.1
	cp -p target/release/libweir.so target/natives/$(PLATFORM)/

# The files in mk/ add their own targets to `test` and `lint`.
test: test-rust test-java
lint: lint-rust lint-java lint-ci

test-rust:
	cargo test --locked --features jni

test-java: native
	$(MAVEN) -pl weir,weir-iotdb,benchmarks test

lint-rust:
	cargo fmt --check
	cargo clippy --locked --all-targets --features jni -- -D warnings

lint-java:
	$(MAVEN) -q -Plint spotless:check test-compile

lint-ci:
	shellcheck .ci/run

format:
	cargo fmt
	$(MAVEN) -q -Plint spotless:apply

clean:
	rm -rf target dist java-bindings/*/target

-include mk/*.mk
