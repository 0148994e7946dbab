// What a host says of its consumers.

#include "host.h"

TEST(a_released_consumers_events_come_back_at_once) {
  for (int failed = 0; failed <= 1; failed++) {
    host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
    offer(&h, add_region(&h, 1), 1, 10);
    weir_consumer_id consumer = join(&h, "c");
    EQUAL(run_poll(&h, request_of(&h, consumer, 100)), 1);
    REFUSED(weir_consumer_release(h.group, consumer, 2, h.now_ms), INVALID_ARGUMENT, "0 or 1");
    OK(weir_consumer_release(h.group, consumer, failed, h.now_ms));
    CHECK(!settle(&h, weir_delivery_ack, h.deliveries[0].token));
    EQUAL(run_poll(&h, request_of(&h, consumer, 100)), 1);
    EQUAL(h.deliveries[0].attempt, 1 + failed);
    host_close(&h);
  }
}

TEST(a_commit_to_the_hosts_queue_keeps_its_consumer_live) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  weir_consumer_id consumer = join(&h, "c");
  OK(weir_consumer_keep_alive(h.group, consumer, h.topic, h.now_ms += 60000));
  h.now_ms += 60000;
  EQUAL(consumer_status(&h, consumer).live, 1);
  host_close(&h);
}

TEST(a_status_names_a_wait_its_holder_and_its_time_and_a_move_its_cause) {
  host h = host_open((weir_options){.report_moves = 1}, WEIR_STORAGE_BUILT_IN);
  OK(weir_group_configure(h.group, "rejoin-wait-ms", "5s"));
  weir_queue_id queue = add_region(&h, 1);
  OK(weir_queue_set_last_owner(h.group, queue, "away", h.now_ms));
  EQUAL(next_notice(&h).move_cause, WEIR_MOVE_RESTORED);
  h.now_ms += 1000;
  weir_consumer_id away, present = join(&h, "c");
  OK(weir_consumer_find(h.group, "away", &away));
  weir_queue_status status = queue_status(&h, queue);
  CONTAINS(weir_wait_cause_name(status.wait), "rejoin");
  CHECK(status.wait_holder == away && status.wait_left_ms == 4000);

  h.now_ms += 4000;
  status = queue_status(&h, queue);
  CHECK(status.owner == present && status.wait == WEIR_NONE);
  CONTAINS(weir_move_cause_name(status.last_move), "wait_ended");
  host_close(&h);
}

TEST(a_peer_takes_over_from_a_consumer_that_never_commits) {
  host h = host_open((weir_options){.lease_ms = 1000}, WEIR_STORAGE_BUILT_IN);
  offer(&h, add_region(&h, 1), 1, 10);
  weir_consumer_id stuck = join(&h, "stuck"), peer = join(&h, "peer");
  EQUAL(run_poll(&h, request_of(&h, stuck, 100)), 1);
  h.now_ms += 1000;
  EQUAL(run_poll(&h, request_of(&h, stuck, 100)), 0);
  EQUAL(run_poll(&h, request_of(&h, peer, 100)), 1);
  EQUAL(consumer_status(&h, stuck).suspended_ms, 5000);
  EQUAL(consumer_status(&h, peer).suspended_ms, WEIR_NONE);
  host_close(&h);
}
