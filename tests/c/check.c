#include "check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
  const char *name;
  void (*run)(void);
} tests[128];
static size_t test_count;

void add_test(const char *name, void (*test)(void)) {
  CHECK(test_count < LENGTH(tests));
  tests[test_count].name = name;
  tests[test_count++].run = test;
}

void check_equal(const char *file, int line, const char *code, int64_t actual, int64_t expected) {
  if (actual != expected) {
    fprintf(stderr, "%s:%d: %s is %" PRId64 ", not %" PRId64 " (last error: %s)\n", file, line,
            code, actual, expected, weir_last_error());
    exit(1);
  }
}

void check_contains(const char *file, int line, const char *text, const char *part) {
  if (!strstr(text, part)) {
    fprintf(stderr, "%s:%d: \"%s\" lacks \"%s\"\n", file, line, text, part);
    exit(1);
  }
}

int main(void) {
  CHECK(test_count > 0);
  for (size_t i = 0; i < test_count; i++) {
    tests[i].run();
    printf("ok %s\n", tests[i].name);
  }
  printf("%zu passed\n", test_count);
}
