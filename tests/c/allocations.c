// A steady poll allocates nothing. This program links libweir.a, and the linker's --wrap sends the
// library's allocations here.

#include "host.h"

static long allocations;

#define COUNTED(result, name, parameters, arguments) \
  result __real_##name parameters;                   \
  result __wrap_##name parameters {                  \
    allocations++;                                   \
    return __real_##name arguments;                  \
  }

COUNTED(void *, malloc, (size_t size), (size))
COUNTED(void *, calloc, (size_t count, size_t size), (count, size))
COUNTED(void *, realloc, (void *old, size_t size), (old, size))
COUNTED(int, posix_memalign, (void **out, size_t align, size_t size), (out, align, size))

enum { WARM_UP = 100, STEADY = 10000 };

TEST(a_steady_built_in_cycle_allocates_nothing) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queues[] = {add_region(&h, 1), add_region(&h, 2)};
  weir_request request = request_of(&h, join(&h, "c"), 1000);
  CHECK(allocations > 0);
  for (int cycle = 0; cycle < WARM_UP + STEADY; cycle++, h.now_ms++) {
    if (cycle == WARM_UP) allocations = 0;
    for (uint64_t id = 0; id < 8; id++) offer(&h, queues[id % 2], id, 10);
    EQUAL(run_poll(&h, request), 8);
    for (int i = 0; i < 8; i++) CHECK(settle(&h, weir_delivery_ack, h.deliveries[i].token));
  }
  EQUAL(allocations, 0);
  host_close(&h);
}

TEST(a_steady_driven_poll_allocates_nothing) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  own_queue queues[3];
  for (int i = 0; i < 3; i++) {
    queues[i] = (own_queue){.id = add_region(&h, i), .report.ready = 5, .head.size_bytes = 40};
  }
  weir_request request = request_of(&h, join(&h, "c"), 100);
  for (int cycle = 0; cycle < WARM_UP + STEADY; cycle++, h.now_ms++) {
    if (cycle == WARM_UP) allocations = 0;
    EQUAL(drive_poll(&h, request, queues, 3), 2);
  }
  EQUAL(allocations, 0);
  host_close(&h);
}
