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
