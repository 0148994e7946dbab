# The C and C++ layers, and the examples. `make test` needs only a C compiler for them.

NATIVE_OUT := target/native-tests
WARNINGS := -Wall -Wextra -pedantic -Werror
C_BUILD = $(CC) -std=c99 -g $(WARNINGS) -Iinclude $(CFLAGS)
LINK_SHARED := -Ldist/lib -lweir -pthread '-Wl,-rpath,$$ORIGIN/../../dist/lib'
# What Rust's standard library needs beside libweir.a.
STATIC_LIBS := -lpthread -ldl -lm
C_HARNESS := tests/c/check.c tests/c/host.c
C_TESTS := $(C_HARNESS) tests/c/every_call.c $(wildcard tests/c/*_test.c)

.PHONY: header snippets test-c lint-c

test: test-c
lint: lint-c

header: native
	WEIR_RENEW=1 cargo test --locked --features jni --test header
	tests/c/abi.sh dist/lib/libweir.so --renew

snippets:
	WEIR_RENEW=1 cargo test --locked --features jni --test snippets

$(NATIVE_OUT)/c-tests: native
	mkdir -p $(@D)
	$(C_BUILD) -o $@ $(C_TESTS) $(LINK_SHARED)

test-c: $(NATIVE_OUT)/c-tests
	tests/c/abi.sh dist/lib/libweir.so
	$<
	$(C_BUILD) -o $(NATIVE_OUT)/allocations $(C_HARNESS) tests/c/allocations.c dist/lib/libweir.a \
	  $(STATIC_LIBS) -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=posix_memalign
	$(NATIVE_OUT)/allocations
	$(C_BUILD) -o $(NATIVE_OUT)/first_poll examples/c/first_poll.c $(LINK_SHARED)
	$(NATIVE_OUT)/first_poll | diff examples/first_poll.out -

lint-c:
	$(C_BUILD) -fsyntax-only -x c include/weir.h tests/c/*.c examples/c/*.c
	shellcheck tests/*/*.sh
