// A consumer may outlive its broker, and bring its old tokens to the next one.

#define _POSIX_C_SOURCE 200809L

#include "host.h"
#include "process.h"

static int mailbox[2];
static weir_token tokens[MOST_DELIVERIES];

static host lease_events(uint64_t first_id, weir_queue_id *queue) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  OK(weir_group_configure(h.group, "response-target-ms", "off"));
  *queue = add_region(&h, 1);
  for (uint64_t i = 0; i < MOST_DELIVERIES; i++) offer(&h, *queue, first_id + i, 1);
  EQUAL(run_poll(&h, request_of(&h, join(&h, "c"), 1000)), MOST_DELIVERIES);
  return h;
}

static void earlier_broker(void) {
  weir_queue_id queue;
  host h = lease_events(1, &queue);
  for (int i = 0; i < MOST_DELIVERIES; i++) tokens[i] = h.deliveries[i].token;
  EQUAL(write(mailbox[1], tokens, sizeof tokens), sizeof tokens);
  host_close(&h);
}

static void later_broker(void) {
  weir_queue_id queue;
  host h = lease_events(101, &queue);
  EQUAL(read(mailbox[0], tokens, sizeof tokens), sizeof tokens);
  OK(weir_delivery_ack(h.group, tokens, MOST_DELIVERIES, h.now_ms, NULL));
  EQUAL(queue_status(&h, queue).acked, 0);
  CHECK(settle(&h, weir_delivery_ack, h.deliveries[0].token));
  host_close(&h);
}

TEST(the_tokens_of_an_earlier_process_are_stale) {
  EQUAL(pipe(mailbox), 0);
  in_a_process(earlier_broker);
  in_a_process(later_broker);
  close(mailbox[0]);
  close(mailbox[1]);
}
