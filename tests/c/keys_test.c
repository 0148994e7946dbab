// Events with keys.

#include "host.h"

TEST(an_idle_consumer_borrows_a_key_and_a_failing_one_is_named) {
  host h = host_open((weir_options){.queue_capacity = 3}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queue = add_region(&h, 1);
  weir_request owner = request_of(&h, join(&h, "a"), 10), idle = request_of(&h, join(&h, "b"), 10);
  const weir_event events[] = {{1, 10, 1, 0}, {2, 10, 1, 0}, {3, 10, 1, 0}};
  const uint64_t keys[] = {UINT64_MAX, UINT64_MAX, 0};
  OK(weir_queue_offer_keyed(h.group, queue, events, keys, 3, h.now_ms));
  EQUAL(run_poll(&h, owner), 1);
  weir_token first = h.deliveries[0].token;
  EQUAL(run_poll(&h, idle), 0);
  EQUAL(h.response.reason, WEIR_REASON_KEYS_HELD);
  h.now_ms += 200;
  EQUAL(run_poll(&h, idle), 1);
  EQUAL(h.deliveries[0].event_id, 3);

  weir_key_holder holders[2];
  size_t count = 0;
  OK(weir_queue_list_key_holders(h.group, queue, h.now_ms, holders, 2, &count));
  CHECK(count == 2 && holders[1].consumer == idle.consumer && holders[1].keys == 1);
  CHECK(settle(&h, weir_delivery_nack, first));
  weir_queue_status status = queue_status(&h, queue);
  CHECK(status.keys == 2 && status.has_failing_key && status.failing_key == UINT64_MAX);
  CHECK(status.has_key_at_bound && status.key_at_bound == UINT64_MAX && !status.has_blocked_key);
  EQUAL(status.health, WEIR_HEALTH_STALLED);

  uint64_t event_id = 0;
  int64_t number = 0;
  OK(weir_queue_get_first_unsettled(h.group, queue, 0, &event_id, &number));
  CHECK(number == 1 && event_id == 3);
  OK(weir_queue_discard_key(h.group, queue, UINT64_MAX, h.now_ms, &number));
  EQUAL(number, 2);
  host_close(&h);
}

TEST(a_key_is_freed_by_a_trusted_poll_and_can_be_withdrawn) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queue = add_region(&h, 1);
  weir_request owner = request_of(&h, join(&h, "a"), 10), idle = request_of(&h, join(&h, "b"), 10);
  const weir_event events[] = {{1, 10, 1, 0}, {2, 10, 1, 0}};
  const uint64_t key = 7;
  OK(weir_queue_offer_keyed(h.group, queue, &events[0], &key, 1, h.now_ms));
  EQUAL(run_poll(&h, owner), 1);
  EQUAL(run_poll(&h, owner), 0);
  OK(weir_queue_offer_keyed(h.group, queue, &events[1], &key, 1, h.now_ms));
  h.now_ms += 200;
  EQUAL(run_poll(&h, idle), 0);
  OK(weir_consumer_set_done_at_poll(h.group, owner.consumer, 1));
  EQUAL(run_poll(&h, idle), 1);

  int64_t withdrawn = 0;
  OK(weir_queue_withdraw_key(h.group, queue, key, h.now_ms, &withdrawn));
  EQUAL(withdrawn, 2);
  CHECK(!settle(&h, weir_delivery_ack, h.deliveries[0].token));
  host_close(&h);
}

TEST(a_buffer_has_the_reported_lag_and_only_the_capacity_limits_its_events) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queue = add_region(&h, 1);
  weir_request request = request_of(&h, join(&h, "a"), 100);
  request.max_built_in_events = 1;
  const weir_event events[] = {{1, 10, 1, 0}, {2, 10, 1, 0}, {3, 10, 1, 0}};
  OK(weir_queue_offer(h.group, queue, events, 3, h.now_ms));
  OK(weir_queue_report(h.group, queue, &(weir_report){.lingering = 1, .pending = 40}, h.now_ms));
  EQUAL(queue_status(&h, queue).lag, 41);
  weir_delivery two[2];
  OK(weir_poll_run(h.group, &request, h.now_ms, two, 2, &h.response));
  EQUAL(h.response.events, 2);
  host_close(&h);
}
