// Each of two Rust libraries in one program must catch its own panics.

#include <stdbool.h>
#include <weir.h>

bool other_catches_its_panic(void);

int main(void) {
  weir_group group;
  bool works = other_catches_its_panic() && weir_group_open(NULL, &group) == WEIR_OK &&
               weir_group_force_panic(group) == WEIR_ERROR_PANICKED && other_catches_its_panic();
  return !works;
}
