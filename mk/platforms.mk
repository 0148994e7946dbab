# Tests of what `make dist` has built: see docs/internals/testing.md.

WINDOWS_JDK ?= target/windows-jdk/Library/lib/jvm
ROOTS := $(CURDIR)/target/roots
ON_RELEASE = RELEASE=$(RELEASE) VERSION=$(VERSION) WINDOWS_JDK='$(WINDOWS_JDK)'
JUNIT := junit-platform-console-standalone
JRE_PACKAGES := openjdk-17-jre-headless libc6 libgcc-s1 libstdc++6 zlib1g

.PHONY: windows-jdk test-dist test-windows test-windows-agent

test-dist: dist test-windows test-windows-agent $(foreach system,linux macos,$(PROCESSORS:%=test-$(system)-%))

test-windows: windows-jdk
	$(ON_RELEASE) tests/platforms/windows.sh

test-windows-agent: windows-jdk $(if $(IOTDB_LIB),,java-bindings/testbed/target/hosts/2.0.12)
	$(MAVEN) -q -pl weir-iotdb -am test-compile
	$(MAVEN) -q -N org.apache.maven.plugins:maven-dependency-plugin:2.8:copy -Dmdep.stripVersion \
	  -Dartifact=org.junit.platform:$(JUNIT):1.14.5 '-DoutputDirectory=$(CURDIR)/target'
	$(ON_RELEASE) tests/platforms/windows-agent.sh '$(HOST_LIB)' target/$(JUNIT).jar

test-linux-%: $(ROOTS)/%
	$(ON_RELEASE) tests/platforms/linux.sh $* gnu.$(RELEASE_GLIBC) '$<'
	$(ON_RELEASE) tests/platforms/linux.sh $* musl '$<'

test-macos-%:
	$(ON_RELEASE) tests/platforms/macos.sh $*

windows-jdk: $(WINDOWS_JDK)

target/windows-jdk/Library/lib/jvm:
	micromamba create -q -y -p '$(CURDIR)/target/windows-jdk' --platform win-64 -c conda-forge openjdk=17

$(PROCESSORS:%=$(ROOTS)/%): $(ROOTS)/%:
	tests/platforms/debian-root.sh '$@' $* musl $(if $(filter $*,$(call processor,$(HOST))),,$(JRE_PACKAGES))
