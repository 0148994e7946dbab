// What goes into one response, with IoTDB's figures.

#include "host.h"

static own_queue own_region(host *h, int number, int64_t lag, int64_t head_bytes) {
  return (own_queue){.id = add_region(h, number),
                     .report = {.ready = lag},
                     .head = {.event_id = (uint64_t)number, .size_bytes = head_bytes}};
}

// Adds a shared, built-in topic to those that the host polls, and returns its one queue.
static weir_queue_id add_shared_topic(host *h) {
  weir_topic_id both[2] = {h->topic};
  weir_queue_id queue;
  OK(weir_topic_add(h->group, "u", WEIR_MODE_SHARED, WEIR_STORAGE_BUILT_IN, &both[1]));
  OK(weir_queue_add(h->group, both[1], "r", &queue));
  OK(weir_topic_set_release(h->group, h->topics));
  OK(weir_topic_set_acquire(h->group, both, 2, &h->topics));
  return queue;
}

TEST(the_budget_is_nine_tenths) {
  int64_t budget;
  OK(weir_budget_nine_tenths(67108864, &budget));
  EQUAL(budget, 60397977);
}

TEST(an_event_that_does_not_fit_is_deferred) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  own_queue queues[] = {own_region(&h, 1, 1, 30), own_region(&h, 2, 9, 40)};
  EQUAL(drive_poll(&h, request_of(&h, join(&h, "c"), 60), queues, 2), 1);
  EQUAL(queues[0].verdict, WEIR_VERDICT_DEFER);
  EQUAL(queues[1].verdict, WEIR_VERDICT_ADMIT);
  EQUAL(h.response.bytes, 40);
  EQUAL(h.response.reason, WEIR_REASON_BUDGET_FULL);
  EQUAL(h.response.queue, queues[0].id);
  EQUAL(h.response.needed_bytes, 30);
  EQUAL(counters(&h).deferrals, 1);
  EQUAL(counters(&h).failures, 0);
  host_close(&h);
}

TEST(one_budget_spans_an_exclusive_and_a_shared_topic) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  own_queue own = own_region(&h, 1, 9, 40);
  offer(&h, add_shared_topic(&h), 7, 30);
  weir_request request = request_of(&h, join(&h, "c"), 69);
  EQUAL(drive_poll(&h, request, &own, 1), 1);
  EQUAL(own.verdict, WEIR_VERDICT_ADMIT);
  EQUAL(h.response.deliveries, 0);

  EQUAL(drive_poll(&h, request, &own, 1), 1);
  EQUAL(h.response.deliveries, 1);
  EQUAL(h.deliveries[0].event_id, 7);
  EQUAL(h.deliveries[0].attempt, 1);
  host_close(&h);
}

TEST(the_region_with_less_lag_is_served_by_the_second_poll) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id a = add_region(&h, 1), b = add_region(&h, 2);
  for (uint64_t id = 1; id <= 20; id++) offer(&h, a, id, 38135206);
  offer(&h, b, 99, 30000000);
  weir_request request = request_of(&h, join(&h, "c"), 60397977);
  EQUAL(run_poll(&h, request), 1);
  EQUAL(h.deliveries[0].queue, a);
  EQUAL(run_poll(&h, request), 1);
  EQUAL(h.deliveries[0].queue, b);
  EQUAL(h.deliveries[0].size_bytes, 30000000);
  EQUAL(h.deliveries[0].attempt, 1);
  host_close(&h);
}

TEST(a_large_event_travels_alone_or_blocks_its_region) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  OK(weir_group_configure(h.group, "report-moves", "false"));
  own_queue own = own_region(&h, 5, 1, 2000);
  weir_request request = request_of(&h, join(&h, "c"), 1000);
  request.hard_limit_bytes = 1500;
  EQUAL(drive_poll(&h, request, &own, 1), 0);
  EQUAL(own.verdict, WEIR_VERDICT_BLOCKED);
  CHECK(h.response.has_notices);
  weir_notice notice = next_notice(&h);
  EQUAL(notice.kind, WEIR_NOTICE_BLOCKED);
  EQUAL(notice.size_bytes, 2000);
  weir_queue_status status = queue_status(&h, own.id);
  CONTAINS(weir_health_name(status.health), "blocked");
  EQUAL(status.blocked_event_id, 5);
  EQUAL(status.blocked_size_bytes, 2000);

  char text[512];
  OK(weir_consumer_explain(h.group, request.consumer, h.now_ms, text, sizeof text, NULL));
  CONTAINS(text, "has 2000 bytes and it can receive only 1500");

  request.hard_limit_bytes = 0;
  EQUAL(drive_poll(&h, request, &own, 1), 1);
  CHECK(h.response.oversized);
  CONTAINS(weir_reason_name(h.response.reason), "alone");
  host_close(&h);
}

TEST(each_count_limit_ends_a_response) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  OK(weir_group_configure(h.group, "response-target-ms", "off"));
  weir_queue_id queue = add_region(&h, 1);
  for (uint64_t id = 0; id < 40; id++) offer(&h, queue, id, 1);
  weir_request plain = request_of(&h, join(&h, "c"), 1000), limited[] = {plain, plain, plain};
  limited[0].one_per_region = 1;
  limited[1].max_events = 2;
  limited[2].max_built_in_events = 3;
  for (int i = 0; i < 3; i++) EQUAL(run_poll(&h, limited[i]), i + 1);
  EQUAL(run_poll(&h, plain), MOST_DELIVERIES);
  EQUAL(h.response.reason, WEIR_REASON_COUNT_LIMIT);
  EQUAL(queue_status(&h, queue).in_flight, 6 + MOST_DELIVERIES);
  host_close(&h);
}

TEST(a_poll_stays_open_until_its_deliveries_have_room) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  weir_queue_id queue = add_shared_topic(&h);
  offer(&h, queue, 1, 10);
  offer(&h, queue, 2, 10);
  weir_request request = request_of(&h, join(&h, "c"), 100);
  weir_poll_id poll;
  weir_visit visit;
  OK(weir_poll_begin(h.group, &request, h.now_ms, &poll));
  OK(weir_poll_plan(h.group, poll, NULL, 0));
  OK(weir_poll_next_queue(h.group, poll, &visit));
  REFUSED(weir_poll_finish(h.group, poll, h.deliveries, 1, &h.response), INVALID_ARGUMENT,
          "holds 2 deliveries");
  EQUAL(queue_status(&h, queue).in_flight, 2);
  OK(weir_poll_cancel(h.group, poll));
  EQUAL(queue_status(&h, queue).ready, 2);
  host_close(&h);
}

TEST(a_refused_event_that_cannot_go_back_is_sent) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  own_queue own = own_region(&h, 1, 2, 40);
  weir_request request = request_of(&h, join(&h, "c"), 60);
  weir_poll_id poll;
  weir_visit visit;
  OK(weir_poll_begin(h.group, &request, h.now_ms, &poll));
  OK(weir_poll_plan(h.group, poll, &own.report, 1));
  for (int i = 0; i < 2; i++) {
    OK(weir_poll_next_queue(h.group, poll, &visit));
    OK(weir_poll_admit(h.group, poll, &own.head, &own.verdict));
  }
  EQUAL(own.verdict, WEIR_VERDICT_DEFER);
  int64_t send;
  OK(weir_poll_try_send(h.group, poll, &send));
  EQUAL(send, 1);
  OK(weir_poll_finish(h.group, poll, NULL, 0, &h.response));
  EQUAL(h.response.bytes, 80);
  host_close(&h);
}

TEST(a_hosts_queue_that_is_handed_back_to_goes_first) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  own_queue queues[] = {own_region(&h, 1, 9, 40), own_region(&h, 2, 1, 40)};
  OK(weir_queue_handed_back(h.group, queues[1].id));
  drive_poll(&h, request_of(&h, join(&h, "c"), 60), queues, 2);
  EQUAL(queues[1].verdict, WEIR_VERDICT_ADMIT);
  host_close(&h);
}

TEST(an_empty_poll_of_a_hosts_queue_says_why) {
  host h = host_open((weir_options){.max_attempts = 2, .exhausted = WEIR_EXHAUSTED_DISCARD},
                     WEIR_STORAGE_HOST);
  own_queue own = {.id = add_region(&h, 1), .report = {.buffered = 3}};
  weir_request request = request_of(&h, join(&h, "c"), 60);
  EQUAL(drive_poll(&h, request, &own, 1), 0);
  EQUAL(h.response.reason, WEIR_REASON_NOT_READY);
  CHECK(h.response.wait_ms > 0 && h.response.more_soon);

  own.report = (weir_report){.ready = 1, .in_flight = 1};
  OK(weir_consumer_add(h.group, "former owner", &own.report.holder));
  EQUAL(drive_poll(&h, request, &own, 1), 0);
  CONTAINS(weir_reason_name(consumer_status(&h, request.consumer).last_reason), "handover");

  own.report.in_flight = 0;
  own.head.failed_attempts = 2;
  EQUAL(drive_poll(&h, request, &own, 1), 0);
  EQUAL(own.verdict, WEIR_VERDICT_DISCARD);
  host_close(&h);
}
