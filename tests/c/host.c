#include "host.h"

#include <stdio.h>

host host_open(weir_options options, int64_t storage) {
  host h = {.now_ms = 1000, .response = SIZED(weir_response)};
  options.struct_size = sizeof options;
  OK(weir_group_open(&options, &h.group));
  OK(weir_topic_add(h.group, "t", WEIR_MODE_EXCLUSIVE, storage, &h.topic));
  OK(weir_topic_set_acquire(h.group, &h.topic, 1, &h.topics));
  return h;
}

void host_close(host *h) { OK(weir_group_close(h->group)); }

weir_queue_id add_region(host *h, int number) {
  char name[32];
  weir_queue_id queue;
  snprintf(name, sizeof name, "DataRegion[%d]", number);
  OK(weir_queue_add(h->group, h->topic, name, &queue));
  return queue;
}

weir_consumer_id join(host *h, const char *name) {
  weir_consumer_id consumer;
  OK(weir_consumer_add(h->group, name, &consumer));
  OK(weir_consumer_join(h->group, &consumer, 1, h->topics, h->now_ms));
  return consumer;
}

weir_request request_of(const host *h, weir_consumer_id consumer, int64_t budget_bytes) {
  return (weir_request){.struct_size = sizeof(weir_request),
                        .consumer = consumer,
                        .topics = h->topics,
                        .budget_bytes = budget_bytes};
}

void offer(host *h, weir_queue_id queue, uint64_t event_id, int64_t size_bytes) {
  weir_event event = {.id = event_id, .size_bytes = size_bytes, .entries = 1};
  OK(weir_queue_offer(h->group, queue, &event, 1, h->now_ms));
}

int64_t run_poll(host *h, weir_request request) {
  OK(weir_poll_run(h->group, &request, h->now_ms, h->deliveries, MOST_DELIVERIES, &h->response));
  return h->response.deliveries;
}

int64_t drive_poll(host *h, weir_request request, own_queue *queues, size_t count) {
  weir_poll_id poll;
  weir_queue_id ids[8];
  weir_report reports[LENGTH(ids)];
  own_queue *listed[LENGTH(ids)];
  size_t listed_count;
  OK(weir_poll_begin(h->group, &request, h->now_ms, &poll));
  OK(weir_poll_list_queues(h->group, poll, ids, LENGTH(ids), &listed_count));
  CHECK(listed_count <= LENGTH(ids));
  for (own_queue *queue = queues; queue < queues + count; queue++) {
    queue->verdict = WEIR_NONE;
    for (size_t i = 0; i < listed_count; i++) {
      if (ids[i] == queue->id) {
        listed[i] = queue;
        reports[i] = queue->report;
      }
    }
  }
  OK(weir_poll_plan(h->group, poll, reports, listed_count));
  for (;;) {
    weir_visit visit;
    OK(weir_poll_next_queue(h->group, poll, &visit));
    if (!visit.queue) break;
    own_queue *queue = listed[visit.index];
    EQUAL(queue->id, visit.queue);
    if (queue->report.ready > 0 && queue->verdict == WEIR_NONE) {
      OK(weir_poll_admit(h->group, poll, &queue->head, &queue->verdict));
    }
  }
  OK(weir_poll_finish(h->group, poll, h->deliveries, MOST_DELIVERIES, &h->response));
  return h->response.events;
}

int settle(host *h, settle_call *how, weir_token token) {
  weir_outcome outcome;
  OK(how(h->group, &token, 1, h->now_ms, &outcome));
  return outcome.queue != 0;
}

weir_queue_status queue_status(host *h, weir_queue_id queue) {
  weir_queue_status status = SIZED(weir_queue_status);
  OK(weir_queue_get_status(h->group, queue, h->now_ms, &status));
  return status;
}

weir_consumer_status consumer_status(host *h, weir_consumer_id consumer) {
  weir_consumer_status status = SIZED(weir_consumer_status);
  OK(weir_consumer_get_status(h->group, consumer, h->now_ms, &status));
  return status;
}

weir_counters counters(host *h) {
  weir_counters totals = SIZED(weir_counters);
  OK(weir_group_get_counters(h->group, &totals));
  return totals;
}

weir_notice next_notice(host *h) {
  weir_notice notice = SIZED(weir_notice);
  OK(weir_group_next_notice(h->group, &notice));
  return notice;
}
