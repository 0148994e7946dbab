# Installing and releasing: see docs/install.md.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
RELEASE := dist/release
RELEASE_PROCESSORS := x86_64 aarch64
RELEASE_GLIBC := 2.17
RELEASE_NATIVES := $(CURDIR)/target/release-natives
# A pattern, in the recipes of dist-%.
RELEASE_NAME = weir-$(VERSION)-linux-$*
RELEASE_TARGET = $*-unknown-linux-gnu

.PHONY: install install-java dist test-dist test-install test-datanode-install

install: native
	packaging/install.sh dist/lib '$(DESTDIR)$(PREFIX)' $(VERSION)

install-java: native
	$(MAVEN) -q -Dmaven.test.skip -pl weir-iotdb -am install

# Needs cargo-zigbuild, zig, and Rust's standard library for each processor.
dist: $(RELEASE_PROCESSORS:%=dist-%)
	rm -rf java-bindings/weir/target/classes/io/weir/native
	$(MAVEN) -q -Dmaven.test.skip '-Dweir.natives=$(RELEASE_NATIVES)' -pl weir-iotdb -am verify
	rm -rf java-bindings/weir/target/classes/io/weir/native
	for jar in weir weir-iotdb; do for kind in '' -sources -javadoc; do \
	  cp java-bindings/$$jar/target/$$jar$$kind.jar $(RELEASE)/$$jar-$(VERSION)$$kind.jar || exit; \
	done; done
	cd $(RELEASE) && sha256sum weir-* >SHA256SUMS

dist-%:
	cargo-zigbuild rustc --release --locked --features jni --lib --crate-type cdylib,staticlib \
	  --target $(RELEASE_TARGET).$(RELEASE_GLIBC)
	packaging/install.sh target/$(RELEASE_TARGET)/release target/$(RELEASE_NAME) $(VERSION)
	install -D target/$(RELEASE_TARGET)/release/libweir.so $(RELEASE_NATIVES)/linux-$*/libweir.so
	mkdir -p $(RELEASE)
	tar -czf $(RELEASE)/$(RELEASE_NAME).tar.gz --owner=0 --group=0 -C target $(RELEASE_NAME)

test-dist: dist
	tests/install/release.sh $(RELEASE) $(VERSION) $(RELEASE_GLIBC) $(RELEASE_PROCESSORS)

test-install:
	tests/install/outside.sh

# IOTDB_HOME=DIR names an unpacked IoTDB, and JAVA_HOME the JDK that its nodes run on.
test-datanode-install:
	tests/install/datanode.sh '$(IOTDB_HOME)'
