# Today's code against each released commit: see docs/internals/testing.md.

RELEASED := $(shell sed -n 's/^\([0-9a-f]\{7,\}\).*/\1/p' tests/compat/released.txt)
RELEASED_TREES := $(RELEASED:%=target/compat/%)
RELEASED_SOURCES := $(RELEASED_TREES:%=%/Cargo.toml)
RELEASED_JARS := $(RELEASED_TREES:%=%/java-bindings/weir-iotdb/target/weir-iotdb.jar)

# Outside target/, because the first takes minutes to compile.
COMPAT_TOOLS ?= $(HOME)/.cache/weir
SEMVER_CHECKS_VERSION := 0.51.0
SEMVER_CHECKS_ROOT := $(COMPAT_TOOLS)/cargo-semver-checks-$(SEMVER_CHECKS_VERSION)
SEMVER_CHECKS ?= $(SEMVER_CHECKS_ROOT)/bin/cargo-semver-checks
JAPICMP_VERSION := 0.23.1
JAPICMP := $(COMPAT_TOOLS)/japicmp-$(JAPICMP_VERSION)-jar-with-dependencies.jar

FOR_EACH_RELEASED = set -e; for released in $(RELEASED_TREES); do

.PHONY: compat compat-rust compat-java compat-c compat-examples

compat: compat-c compat-examples compat-java compat-rust

# The version is not raised between releases, so the kind of change is stated.
compat-rust: $(RELEASED_SOURCES) $(SEMVER_CHECKS)
	$(FOR_EACH_RELEASED) \
	  $(SEMVER_CHECKS) semver-checks --baseline-root $$released --release-type minor --default-features; \
	done

compat-java: build $(RELEASED_JARS) $(JAPICMP)
	$(FOR_EACH_RELEASED) tests/compat/java-api.sh $$released dist $(JAPICMP); done

compat-c: native $(RELEASED_SOURCES)
	$(FOR_EACH_RELEASED) tests/compat/c-tests.sh $$released dist/lib; done

compat-examples: native $(RELEASED_JARS)
	$(FOR_EACH_RELEASED) tests/compat/java-examples.sh $$released dist/lib; done

target/compat/%/Cargo.toml:
	mkdir -p $(@D)
	git archive -o $(@D).tar $*
	tar -xf $(@D).tar -C $(@D)

# That tree has no native library, so its jars cannot fall back on their own.
target/compat/%/java-bindings/weir-iotdb/target/weir-iotdb.jar: target/compat/%/Cargo.toml
	cd $(<D) && $(MAVEN) -q -Dmaven.test.skip -pl weir,weir-iotdb package

# Its own profile optimizes every dependency, which takes far longer than it saves.
$(SEMVER_CHECKS_ROOT)/bin/cargo-semver-checks:
	CARGO_PROFILE_DEV_DEBUG=0 CARGO_INCREMENTAL=0 cargo install -q --locked --debug \
	  --config 'profile.dev.package."*".opt-level=0' \
	  --root $(SEMVER_CHECKS_ROOT) --version $(SEMVER_CHECKS_VERSION) cargo-semver-checks

$(JAPICMP):
	$(MAVEN) -q -N dependency:copy '-DoutputDirectory=$(abspath $(@D))' \
	  -Dartifact=com.github.siom79.japicmp:japicmp:$(JAPICMP_VERSION):jar:jar-with-dependencies
