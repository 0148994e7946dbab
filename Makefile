# `make build`, `make test` and `make demo` fetch what they need, given Rust, a JDK, Maven and a C
# compiler. The other targets are in mk/.

MVN ?= mvn
MAVEN = cd java-bindings && $(MVN) -B -ntp

# For a Rust target: its platform as NativeLoader names it, and the file of its shared library.
system = $(subst darwin,macos,$(word 3,$(subst -, ,$1)))$(findstring -musl,$1)
processor = $(subst powerpc,ppc,$(patsubst %gc,%,$(firstword $(subst -, ,$1))))
platform = $(call system,$1)-$(call processor,$1)
shared = $(if $(findstring windows,$1),weir.dll,libweir.$(if $(findstring darwin,$1),dylib,so))

HOST := $(shell rustc --print host-tuple)
PLATFORM := $(call platform,$(HOST))
SHARED := $(call shared,$(HOST))
# The core is many small functions. This saves a tenth of their instructions, for a third more code.
INLINING := -C llvm-args=-inline-threshold=1000

.PHONY: build native test test-rust test-java lint lint-rust lint-java lint-ci format clean
.NOTPARALLEL:

build: native
	$(MAVEN) -q -Dmaven.test.skip -pl weir,weir-iotdb package
	cp java-bindings/weir/target/weir.jar java-bindings/weir-iotdb/target/weir-iotdb.jar dist/

# Cargo skips link-time optimization if it builds the rlib too.
native:
	cargo rustc --release --locked --features jni --lib --crate-type cdylib,staticlib -- $(INLINING)
	packaging/libraries.sh target/release dist/lib
	mkdir -p target/natives/$(PLATFORM)
	install -p target/release/$(SHARED) target/natives/$(PLATFORM)/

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
	shellcheck .ci/*

format:
	cargo fmt
	$(MAVEN) -q -Plint spotless:apply

clean:
	rm -rf target dist java-bindings/*/target

-include mk/*.mk
