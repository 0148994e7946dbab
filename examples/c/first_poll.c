// Three events of 400 bytes and a budget of 1,000: two are delivered, and one waits at no cost.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <weir.h>

static void check(weir_result result) {
  if (result != WEIR_OK) {
    fprintf(stderr, "weir: %s\n", weir_last_error());
    exit(1);
  }
}

int main(void) {
  // snippet: poll
  weir_group group;
  weir_topic_id topic;
  weir_queue_id queue;
  weir_request request = {.struct_size = sizeof request, .budget_bytes = 1000};
  check(weir_group_open(NULL, &group));
  check(weir_topic_add(group, "metrics", WEIR_MODE_EXCLUSIVE, WEIR_STORAGE_BUILT_IN, &topic));
  check(weir_queue_add(group, topic, "region-1", &queue));
  check(weir_consumer_add(group, "worker-1", &request.consumer));
  check(weir_topic_set_acquire(group, &topic, 1, &request.topics));

  for (uint64_t id = 1; id <= 3; id++) {
    weir_event event = {.id = id, .size_bytes = 400, .entries = 1};
    check(weir_queue_offer(group, queue, &event, 1, WEIR_NOW));
  }

  weir_delivery deliveries[16];
  weir_response response = {.struct_size = sizeof response};
  check(weir_poll_run(group, &request, WEIR_NOW, deliveries, 16, &response));
  for (int64_t i = 0; i < response.deliveries; i++) {
    printf("event %" PRIu64 "\n", deliveries[i].event_id);
    check(weir_delivery_ack(group, &deliveries[i].token, 1, WEIR_NOW, NULL));
  }
  // end snippet

  weir_queue_status status = {.struct_size = sizeof status};
  check(weir_queue_get_status(group, queue, WEIR_NOW, &status));
  printf("lag %" PRId64 "\n", status.lag);
  check(weir_group_close(group));
}
