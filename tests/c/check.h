// Checks that end the program at the first failure, and a table of named tests.

#ifndef WEIR_TESTS_CHECK_H
#define WEIR_TESTS_CHECK_H

#include <weir.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define SIZED(type) ((type){.struct_size = sizeof(type)})

#define EQUAL(actual, expected) \
  check_equal(__FILE__, __LINE__, #actual, (int64_t)(actual), (int64_t)(expected))
#define CHECK(condition) EQUAL(!!(condition), 1)
#define OK(call) EQUAL(call, WEIR_OK)
#define CONTAINS(text, part) check_contains(__FILE__, __LINE__, text, part)

// The call is refused with this number, and its message names the cause.
#define REFUSED(call, error, cause)     \
  do {                                  \
    EQUAL(call, WEIR_ERROR_##error);    \
    CONTAINS(weir_last_error(), cause); \
  } while (0)

// Defines a test, which adds itself to those that main() runs.
#define TEST(name)                                                                     \
  static void name(void);                                                              \
  __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); } \
  static void name(void)

void add_test(const char *name, void (*test)(void));
void check_equal(const char *file, int line, const char *code, int64_t actual, int64_t expected);
void check_contains(const char *file, int line, const char *text, const char *part);

#endif
