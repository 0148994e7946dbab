# Tests of the C and C++ layers and of the examples. Those in `test` need no more than a C compiler;
# docs/internals/testing.md lists what the others need.

NATIVE_OUT := target/native-tests
WARNINGS := -Wall -Wextra -pedantic -Werror
C_BUILD = $(CC) -std=c99 -g $(WARNINGS) -Iinclude $(CFLAGS)
LINK_SHARED := -Ldist/lib -lweir -pthread '-Wl,-rpath,$(CURDIR)/dist/lib'
# What Rust's standard library needs beside libweir.a.
STATIC_LIBS := -lpthread -ldl -lm
C_HARNESS := tests/c/check.c tests/c/host.c
C_TESTS := $(C_HARNESS) tests/c/every_call.c $(wildcard tests/c/*_test.c)
VALGRIND := RUST_BACKTRACE=0 valgrind -q --error-exitcode=1 --leak-check=full --fair-sched=yes
JAVA_EXAMPLES := $(wildcard examples/java/src/main/java/example/*.java)
C_FORMATTED := include/weir.hpp $(wildcard tests/c/*.[ch] tests/platforms/*.c tests/install/*/*.c tests/cpp/*.cpp \
  examples/c/*.c examples/*/*pp)
FUZZ_SECONDS ?= 600

.PHONY: generated snippets test-c test-examples test-cpp fuzz lint-c lint-package format-c

test: test-c test-examples
lint: lint-c lint-package
format: format-c

# The C header, and the marked parts of the Java library.
generated:
	WEIR_RENEW=1 cargo test --locked --features jni --test generated

snippets:
	WEIR_RENEW=1 cargo test --locked --features jni --test snippets

$(NATIVE_OUT)/c-tests: native $(C_TESTS) $(wildcard tests/c/*.h) include/weir.h
	mkdir -p $(@D)
	$(C_BUILD) -o $@ $(C_TESTS) $(LINK_SHARED)

test-c: $(NATIVE_OUT)/c-tests
	$<
	tests/install/beside-rust.sh dist/lib/libweir.a
# These take the GNU linker's --wrap, and Linux's cap on the address space.
ifeq ($(call system,$(HOST)),linux)
	$(C_BUILD) -o $(NATIVE_OUT)/allocations $(C_HARNESS) tests/c/allocations.c dist/lib/libweir.a \
	  $(STATIC_LIBS) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign
	$(NATIVE_OUT)/allocations
endif

test-examples: build
	mkdir -p $(NATIVE_OUT)
	$(C_BUILD) -o $(NATIVE_OUT)/first_poll examples/c/first_poll.c $(LINK_SHARED)
	$(NATIVE_OUT)/first_poll | diff examples/first_poll.out -
	cargo run -q --locked --features jni --example first_poll | diff examples/first_poll.out -
	javac --release 8 -Xlint:all,-options -Werror -cp dist/weir.jar -d $(NATIVE_OUT)/java $(JAVA_EXAMPLES)
	tests/install/java.sh dist/weir.jar $(NATIVE_OUT)/java

# The C++ layer and its examples, on an install that was moved; then both layers under valgrind.
test-cpp: $(NATIVE_OUT)/c-tests
	rm -rf $(NATIVE_OUT)/prefix
	packaging/install.sh dist/lib $(NATIVE_OUT)/staged $(VERSION)
	mv $(NATIVE_OUT)/staged $(NATIVE_OUT)/prefix
	tests/install/native.sh $(NATIVE_OUT)/prefix $(NATIVE_OUT)/cpp
	$(VALGRIND) $(NATIVE_OUT)/c-tests >/dev/null
	$(VALGRIND) $(NATIVE_OUT)/cpp/cpp-tests --gtest_brief=1

fuzz:
	cargo +nightly fuzz run c_calls -- -max_total_time=$(FUZZ_SECONDS)

lint-c:
	$(C_BUILD) -fsyntax-only -x c include/weir.h tests/c/*.c examples/c/*.c
	$(CXX) -std=c++17 $(WARNINGS) -Wconversion -fsyntax-only -x c++ include/weir.h include/weir.hpp
	clang-format --dry-run -Werror $(C_FORMATTED)
	rustfmt --check --edition 2024 fuzz/fuzz_targets/c_calls.rs tests/install/*/*.rs
	shellcheck -x packaging/*.sh tests/*/*.sh

lint-package:
	RUSTDOCFLAGS='-D warnings' cargo doc -q --locked --no-deps
	cargo package -q --locked --allow-dirty

format-c:
	clang-format -i $(C_FORMATTED)
