// A steady poll allocates nothing, and growth that memory cannot hold is refused. This program
// links libweir.a, and the linker's --wrap sends the library's allocations here.

#define _POSIX_C_SOURCE 200809L

#include <sys/resource.h>

#include "host.h"
#include "process.h"

static int none_left;
static long allocations;

#define COUNTED(result, name, parameters, arguments, failure) \
  result __real_##name parameters;                            \
  result __wrap_##name parameters {                           \
    allocations++;                                            \
    return none_left ? failure : __real_##name arguments;     \
  }

COUNTED(void *, malloc, (size_t size), (size), NULL)
COUNTED(void *, calloc, (size_t count, size_t size), (count, size), NULL)
COUNTED(void *, realloc, (void *old, size_t size), (old, size), NULL)
COUNTED(int, posix_memalign, (void **out, size_t align, size_t size), (out, align, size), 1)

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

static host capped;
static weir_queue_id backlog;
static weir_topic_id other_topic;
static weir_consumer_id newcomer;

static const char *name_for(long number) {
  static char name[32];
  snprintf(name, sizeof name, "name-%ld", number);
  return name;
}

static weir_result add_event(long number) {
  weir_event event = {.id = (uint64_t)number, .size_bytes = 1, .entries = 1};
  return weir_queue_offer(capped.group, backlog, &event, 1, capped.now_ms);
}

static weir_result add_first_event(long number) {
  weir_event event = {.id = (uint64_t)number, .size_bytes = 1, .entries = 1};
  return weir_queue_offer_first(capped.group, backlog, &event, capped.now_ms);
}

static weir_result add_queue(long number) {
  return weir_queue_add(capped.group, other_topic, name_for(number), &(weir_queue_id){0});
}

static weir_result add_topic_and_set(long number) {
  weir_topic_id topic;
  weir_result result = weir_topic_add(capped.group, name_for(number), 0, 0, &topic);
  return result ? result : weir_topic_set_acquire(capped.group, &topic, 1, &(uint64_t){0});
}

static weir_result add_live_consumer(long number) {
  weir_result result = weir_consumer_add(capped.group, name_for(number), &newcomer);
  return result ? result : weir_consumer_join(capped.group, &newcomer, 1, capped.topics, 0);
}

static weir_result add_open_poll(long number) {
  weir_request request = request_of(&capped, newcomer, number);
  return weir_poll_begin(capped.group, &request, capped.now_ms, &(weir_poll_id){0});
}

static weir_result (*const ways_to_grow[])(long) = {
    add_event, add_first_event, add_queue, add_topic_and_set, add_live_consumer, add_open_poll};
static weir_result (*grow)(long);
static long room_bytes;

// Returns a request of the consumer that owns the backlog, which holds 100 events.
static weir_request open_with_a_backlog(void) {
  capped = host_open((weir_options){.queue_capacity = 50000000}, WEIR_STORAGE_BUILT_IN);
  OK(weir_group_configure(capped.group, "response-target-ms", "off"));
  backlog = add_region(&capped, 1);
  OK(weir_topic_add(capped.group, "other", 0, 0, &other_topic));
  for (long id = 0; id < 100; id++) OK(add_event(id));
  weir_request request = request_of(&capped, join(&capped, "c"), 1000);
  newcomer = join(&capped, "d");
  return request;
}

static void cap_the_address_space(void) {
  long pages = 0;
  FILE *usage = fopen("/proc/self/statm", "r");
  EQUAL(fscanf(usage, "%ld", &pages), 1);
  fclose(usage);
  rlim_t most = (rlim_t)(pages * sysconf(_SC_PAGESIZE) + room_bytes);
  EQUAL(setrlimit(RLIMIT_AS, &(struct rlimit){most, most}), 0);
}

static void grow_until_refused_and_then_drain(void) {
  weir_request request = open_with_a_backlog();
  EQUAL(run_poll(&capped, request), MOST_DELIVERIES);
  cap_the_address_space();
  long added = 0;
  weir_result result;
  while ((result = grow(added)) == WEIR_OK) added++;
  REFUSED(result, LIMIT, "not enough memory");
  CHECK(added > 100);
  int64_t offered = 100 + (grow == add_event || grow == add_first_event ? added : 0);
  EQUAL(queue_status(&capped, backlog).offered, offered);
  // Open polls have taken the very memory that another poll needs.
  if (grow == add_open_poll) return;

  do {
    for (int i = 0; i < capped.response.deliveries; i++) {
      CHECK(settle(&capped, weir_delivery_ack, capped.deliveries[i].token));
    }
  } while (run_poll(&capped, request) > 0);
  EQUAL(queue_status(&capped, backlog).acked, offered);
}

TEST(growth_under_a_cap_is_refused_and_the_backlog_still_drains) {
  for (size_t way = 0; way < LENGTH(ways_to_grow); way++) {
    grow = ways_to_grow[way];
    for (room_bytes = 1 << 20; room_bytes < 12 << 20; room_bytes += room_bytes / 2) {
      in_a_process(grow_until_refused_and_then_drain);
    }
  }
}

TEST(with_no_memory_at_all_growth_is_refused_and_acks_go_on) {
  weir_request request = open_with_a_backlog();
  EQUAL(run_poll(&capped, request), MOST_DELIVERIES);
  none_left = 1;
  for (size_t way = 0; way < LENGTH(ways_to_grow); way++) {
    weir_result result = WEIR_OK;
    for (long number = 0; number < 10 && !result; number++) result = ways_to_grow[way](number);
    REFUSED(result, LIMIT, "not enough memory");
  }
  REFUSED(weir_group_open(NULL, &(weir_group){0}), LIMIT, "not enough memory");
  REFUSED(weir_queue_report_loss(capped.group, backlog, 0, 1), LIMIT, "not enough memory");
  for (int i = 0; i < MOST_DELIVERIES; i++) {
    CHECK(settle(&capped, weir_delivery_ack, capped.deliveries[i].token));
  }
  none_left = 0;
  OK(add_queue(0));
  host_close(&capped);
}
