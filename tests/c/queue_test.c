// Leases and settling in the built-in queue, with IoTDB's cases.

#include "host.h"

typedef struct {
  host h;
  weir_queue_id queue;
  weir_request request;
} one_event;

static one_event with_one_event(weir_options options) {
  one_event t = {.h = host_open(options, WEIR_STORAGE_BUILT_IN)};
  t.queue = add_region(&t.h, 1);
  t.request = request_of(&t.h, join(&t.h, "old"), 1000);
  offer(&t.h, t.queue, 7, 100);
  return t;
}

static weir_token receive(one_event *t, int64_t attempt) {
  EQUAL(run_poll(&t->h, t->request), 1);
  EQUAL(t->h.deliveries[0].event_id, 7);
  EQUAL(t->h.deliveries[0].attempt, attempt);
  return t->h.deliveries[0].token;
}

TEST(a_hand_back_costs_no_attempt) {
  one_event t = with_one_event((weir_options){0});
  CHECK(settle(&t.h, weir_delivery_hand_back, receive(&t, 1)));
  CHECK(settle(&t.h, weir_delivery_ack, receive(&t, 1)));
  EQUAL(queue_status(&t.h, t.queue).acked, 1);
  host_close(&t.h);
}

TEST(an_ack_of_the_whole_response_leaves_out_what_was_given_back) {
  settle_call *ways[] = {weir_delivery_hand_back, weir_delivery_nack};
  for (size_t way = 0; way < LENGTH(ways); way++) {
    for (int with_outcomes = 0; with_outcomes <= 1; with_outcomes++) {
      one_event t = with_one_event((weir_options){0});
      for (uint64_t id = 8; id <= 10; id++) offer(&t.h, t.queue, id, 100);
      EQUAL(run_poll(&t.h, t.request), 4);
      const weir_delivery *got = t.h.deliveries;
      weir_token tokens[] = {got[0].token, got[1].token, got[2].token, got[3].token};
      CHECK(settle(&t.h, ways[way], tokens[2]));
      weir_outcome outcomes[4];
      OK(weir_delivery_ack(t.h.group, tokens, 4, t.h.now_ms, with_outcomes ? outcomes : NULL));
      if (with_outcomes) EQUAL(outcomes[2].queue, 0);
      EQUAL(queue_status(&t.h, t.queue).acked, 3);
      t.h.now_ms += 100;
      EQUAL(run_poll(&t.h, t.request), 1);
      EQUAL(got[0].event_id, 9);
      host_close(&t.h);
    }
  }
}

TEST(a_late_ack_counts_until_the_next_delivery) {
  one_event t = with_one_event((weir_options){0});
  weir_token token = receive(&t, 1);
  t.h.now_ms += 600001;
  EQUAL(queue_status(&t.h, t.queue).ready, 1);
  CHECK(settle(&t.h, weir_delivery_ack, token));
  EQUAL(queue_status(&t.h, t.queue).lag, 0);
  host_close(&t.h);
}

TEST(a_new_delivery_makes_the_old_token_stale) {
  one_event t = with_one_event((weir_options){0});
  weir_token old = receive(&t, 1);
  t.h.now_ms += 600001;
  t.request.consumer = join(&t.h, "new");
  weir_token tokens[] = {old, receive(&t, 2)};
  weir_outcome outcomes[2];
  OK(weir_delivery_ack(t.h.group, tokens, 2, t.h.now_ms, outcomes));
  EQUAL(outcomes[0].queue, 0);
  EQUAL(outcomes[1].queue, t.queue);
  EQUAL(outcomes[1].event_id, 7);
  host_close(&t.h);
}

TEST(a_batch_is_acked_without_outcomes) {
  one_event t = with_one_event((weir_options){0});
  for (uint64_t id = 8; id <= 10; id++) offer(&t.h, t.queue, id, 100);
  EQUAL(run_poll(&t.h, t.request), 4);
  const weir_delivery *got = t.h.deliveries;
  weir_token tokens[] = {got[0].token, got[1].token, 0, got[1].token, got[3].token};
  OK(weir_delivery_ack(t.h.group, tokens, LENGTH(tokens), t.h.now_ms, NULL));
  EQUAL(queue_status(&t.h, t.queue).acked, 3);
  CHECK(settle(&t.h, weir_delivery_nack, got[2].token));
  host_close(&t.h);
}

TEST(a_renewal_moves_the_deadline) {
  one_event t = with_one_event((weir_options){.lease_ms = 30000});
  weir_token token = receive(&t, 1);
  t.h.now_ms += 10000;
  CHECK(settle(&t.h, weir_delivery_renew, token));
  int64_t deadline_ms;
  OK(weir_group_get_next_deadline(t.h.group, &deadline_ms));
  EQUAL(deadline_ms, t.h.now_ms + 30000);
  OK(weir_group_tick(t.h.group, deadline_ms));
  EQUAL(counters(&t.h).failures, 1);
  host_close(&t.h);
}

TEST(a_parked_event_is_retried_or_discarded) {
  one_event t = with_one_event((weir_options){.max_attempts = 1});
  CHECK(settle(&t.h, weir_delivery_nack, receive(&t, 1)));
  EQUAL(next_notice(&t.h).kind, WEIR_NOTICE_MOVED);
  weir_notice notice = next_notice(&t.h);
  EQUAL(notice.kind, WEIR_NOTICE_PARKED);
  EQUAL(notice.event_id, 7);
  EQUAL(notice.attempts, 1);
  weir_queue_status status = queue_status(&t.h, t.queue);
  EQUAL(status.parked, 1);
  EQUAL(status.failing_event_id, 7);
  EQUAL(status.failing_attempts, 1);
  weir_parked parked;
  size_t count;
  OK(weir_queue_list_parked(t.h.group, t.queue, &parked, 1, &count));
  EQUAL(count, 1);
  EQUAL(parked.event.size_bytes, 100);
  EQUAL(parked.attempts, 1);

  OK(weir_queue_retry(t.h.group, t.queue, 7, t.h.now_ms));
  CHECK(settle(&t.h, weir_delivery_nack, receive(&t, 1)));
  uint64_t frontier = 0;
  int64_t found;
  OK(weir_queue_get_frontier(t.h.group, t.queue, &frontier, &found));
  EQUAL(found, 0);
  OK(weir_queue_discard(t.h.group, t.queue, 7, t.h.now_ms));
  OK(weir_queue_get_frontier(t.h.group, t.queue, &frontier, &found));
  EQUAL(found, 1);
  EQUAL(frontier, 7);
  EQUAL(next_notice(&t.h).kind, WEIR_NOTICE_PARKED);
  EQUAL(next_notice(&t.h).kind, WEIR_NOTICE_DISCARDED);
  EQUAL(next_notice(&t.h).kind, WEIR_NOTICE_NONE);
  EQUAL(counters(&t.h).parked, 2);
  EQUAL(counters(&t.h).discarded, 1);
  host_close(&t.h);
}

TEST(a_resized_event_and_one_offered_first_come_in_order) {
  one_event t = with_one_event((weir_options){0});
  OK(weir_delivery_hand_back_resized(t.h.group, receive(&t, 1), 250, t.h.now_ms, NULL));
  OK(weir_queue_offer_first(t.h.group, t.queue, &(weir_event){.id = 6}, t.h.now_ms));
  EQUAL(run_poll(&t.h, t.request), 2);
  EQUAL(t.h.deliveries[0].event_id, 6);
  EQUAL(t.h.deliveries[1].size_bytes, 250);
  host_close(&t.h);
}

TEST(a_nack_is_free_while_its_reader_gets_further) {
  one_event t = with_one_event((weir_options){0});
  OK(weir_group_configure(t.h.group, "backoff-ms", "0"));
  OK(weir_delivery_nack_partly_read(t.h.group, receive(&t, 1), 5, t.h.now_ms, NULL));
  OK(weir_delivery_nack_partly_read(t.h.group, receive(&t, 1), 5, t.h.now_ms, NULL));
  receive(&t, 2);
  host_close(&t.h);
}

TEST(a_heartbeat_keeps_a_consumer_that_is_busy_with_a_response) {
  one_event t = with_one_event((weir_options){0});
  receive(&t, 1);
  OK(weir_consumer_heartbeat(t.h.group, t.request.consumer, t.h.now_ms += 60000));
  t.h.now_ms += 60000;
  EQUAL(consumer_status(&t.h, t.request.consumer).live, 1);
  host_close(&t.h);
}

TEST(an_empty_response_is_held_for_at_most_half_of_the_timeout) {
  one_event t = with_one_event((weir_options){0});
  receive(&t, 1);
  OK(weir_queue_set_unoffered(t.h.group, t.queue, 1, t.h.now_ms));
  t.request.timeout_ms = 60;
  EQUAL(run_poll(&t.h, t.request), 0);
  EQUAL(t.h.response.wait_ms, 30);
  host_close(&t.h);
}

TEST(a_seek_makes_tokens_stale) {
  one_event t = with_one_event((weir_options){0});
  weir_token token = receive(&t, 1);
  OK(weir_queue_seek(t.h.group, t.queue));
  CHECK(!settle(&t.h, weir_delivery_ack, token));
  EQUAL(queue_status(&t.h, t.queue).discarded, 1);
  host_close(&t.h);
}

TEST(a_nack_names_a_delay_or_rejects_and_parked_events_go_in_bulk) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queue = add_region(&h, 1);
  weir_request request = request_of(&h, join(&h, "c"), 100);
  offer(&h, queue, 1, 10);
  EQUAL(run_poll(&h, request), 1);
  weir_token token = h.deliveries[0].token;
  REFUSED(weir_delivery_nack_with_delay(h.group, token, -1, h.now_ms, NULL), INVALID_ARGUMENT,
          "delay_ms");
  OK(weir_delivery_nack_with_delay(h.group, token, 0, h.now_ms, NULL));
  for (int discards = 0; discards < 2; discards++) {
    int64_t count = 0;
    EQUAL(run_poll(&h, request), 1);
    CHECK(settle(&h, weir_delivery_reject, h.deliveries[0].token));
    OK((discards ? weir_queue_discard_all : weir_queue_retry_all)(h.group, queue, h.now_ms,
                                                                  &count));
    EQUAL(count, 1);
  }
  EQUAL(queue_status(&h, queue).discarded, 1);
  host_close(&h);
}
