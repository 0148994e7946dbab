// The safe defaults that the C layer has a part in.

#include "host.h"

TEST(a_time_in_another_unit_is_refused_and_the_timers_go_on) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  h.now_ms = WEIR_NOW;
  offer(&h, add_region(&h, 1), 1, 10);
  weir_request request = request_of(&h, join(&h, "c"), 100);
  EQUAL(run_poll(&h, request), 1);

  int64_t nanoseconds_of_two_hours = 7200LL * 1000 * 1000 * 1000;
  REFUSED(weir_group_tick(h.group, weir_now_ms() * 1000), INVALID_ARGUMENT, "milliseconds");
  REFUSED(weir_group_tick(h.group, nanoseconds_of_two_hours), INVALID_ARGUMENT, "milliseconds");
  EQUAL(run_poll(&h, request), 0);
  h.now_ms = weir_now_ms() + 600000;
  EQUAL(run_poll(&h, request), 1);
  host_close(&h);
}

TEST(a_hosts_own_clock_may_begin_anywhere_but_not_in_microseconds) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  REFUSED(weir_group_tick(h.group, weir_now_ms() * 1000), INVALID_ARGUMENT, "milliseconds");
  OK(weir_group_tick(h.group, weir_now_ms() * 10));
  host_close(&h);
}

TEST(an_event_whose_entries_are_left_out_counts_as_one) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queue = add_region(&h, 1);
  OK(weir_queue_offer(h.group, queue, &(weir_event){.id = 1, .size_bytes = 10}, 1, h.now_ms));
  EQUAL(queue_status(&h, queue).lag, 1);
  host_close(&h);
}

TEST(a_parked_event_stalls_its_queue_and_is_named_though_later_ones_are_acked) {
  host h = host_open((weir_options){.max_attempts = 1}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queue = add_region(&h, 1);
  weir_request request = request_of(&h, join(&h, "c"), 100);
  for (uint64_t id = 1; id <= 61; id++, h.now_ms += 1000) {
    offer(&h, queue, id, 10);
    EQUAL(run_poll(&h, request), 1);
    CHECK(settle(&h, id == 1 ? weir_delivery_nack : weir_delivery_ack, h.deliveries[0].token));
  }
  EQUAL(queue_status(&h, queue).health, WEIR_HEALTH_STALLED);
  EQUAL(queue_status(&h, queue).failing_event_id, 1);
  host_close(&h);
}
