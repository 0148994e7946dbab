# Installing and releasing: see docs/install.md.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
PROFILE ?= release
PROCESSORS := x86_64 aarch64
TARGETS := x86_64-pc-windows-gnu \
  $(foreach system,unknown-linux-gnu unknown-linux-musl apple-darwin,$(PROCESSORS:%=%-$(system)))
RELEASE := dist/$(PROFILE)
RELEASE_GLIBC := 2.17
# Without it, zig asks for the newest.
archive-%: export MACOSX_DEPLOYMENT_TARGET := 11.0
STAGE := $(CURDIR)/target/stage-$(PROFILE)
# For the target in the recipe of archive-%.
ARCHIVE = weir-$(VERSION)-$(call platform,$*)
BUILT = target/$*/$(PROFILE)

.PHONY: install install-java dist rust-targets archives jars test-install test-datanode-install

install: native
	packaging/install.sh dist/lib '$(DESTDIR)$(PREFIX)' $(VERSION)

install-java: native
	$(MAVEN) -q -Dmaven.test.skip -pl weir-iotdb -am install

dist: archives jars
	cd $(RELEASE) && sha256sum weir-* >SHA256SUMS

rust-targets:
	rustup target add $(TARGETS)

archives: $(TARGETS:%=archive-%)

# MinGW links for Windows, and zig for the others.
archive-%:
	$(if $(findstring windows,$*),cargo,cargo-zigbuild) rustc --profile $(PROFILE) --locked --features jni \
	  --lib --crate-type cdylib,staticlib --target $(*:%-linux-gnu=%-linux-gnu.$(RELEASE_GLIBC)) -- $(INLINING)
	rm -rf '$(STAGE)/$(ARCHIVE)'
	packaging/install.sh $(BUILT) '$(STAGE)/$(ARCHIVE)' $(VERSION)
	mkdir -p $(RELEASE) '$(STAGE)/natives/$(call platform,$*)'
	install $(BUILT)/$(call shared,$*) '$(STAGE)/natives/$(call platform,$*)'
	tar -czf $(RELEASE)/$(ARCHIVE).tar.gz --owner=0 --group=0 -C '$(STAGE)' $(ARCHIVE)

# With the libraries that `archives` has staged, and none that `make build` left in the classes.
jars:
	rm -rf java-bindings/weir/target/classes/io/weir/native
	$(MAVEN) -q -Dmaven.test.skip '-Dweir.natives=$(STAGE)/natives' -pl weir-iotdb -am verify
	rm -rf java-bindings/weir/target/classes/io/weir/native
	for jar in weir weir-iotdb; do for kind in '' -sources -javadoc; do \
	  cp java-bindings/$$jar/target/$$jar$$kind.jar $(RELEASE)/$$jar-$(VERSION)$$kind.jar || exit; \
	done; done

test-install:
	tests/install/outside.sh

# IOTDB_HOME=DIR names an unpacked IoTDB, and JAVA_HOME the JDK that its nodes run on.
test-datanode-install:
	tests/install/datanode.sh '$(IOTDB_HOME)'
