// A small host for the tests: one group, one topic, and a clock that the test moves.

#ifndef WEIR_TESTS_HOST_H
#define WEIR_TESTS_HOST_H

#include "check.h"

enum { MOST_DELIVERIES = 16 };

typedef struct {
  weir_group group;
  weir_topic_id topic;
  weir_topic_set_id topics;
  int64_t now_ms;
  // Of the last poll.
  weir_response response;
  weir_delivery deliveries[MOST_DELIVERIES];
} host;

// A queue that the host keeps, with at most one event ready.
typedef struct {
  weir_queue_id id;
  weir_report report;
  weir_candidate head;
  // On the head, in the last poll; WEIR_NONE if it was not asked for.
  int64_t verdict;
} own_queue;

// Opens a group with the exclusive topic "t".
host host_open(weir_options options, int64_t storage);
void host_close(host *h);

weir_queue_id add_region(host *h, int number);
weir_consumer_id join(host *h, const char *name);
weir_request request_of(const host *h, weir_consumer_id consumer, int64_t budget_bytes);
void offer(host *h, weir_queue_id queue, uint64_t event_id, int64_t size_bytes);

// Polls built-in queues, and returns the number of deliveries.
int64_t run_poll(host *h, weir_request request);
// Drives a poll over the host's queues, and returns the number of events.
int64_t drive_poll(host *h, weir_request request, own_queue *queues, size_t count);

typedef weir_result settle_call(weir_group, const weir_token *, size_t, int64_t, weir_outcome *);
// Returns whether the token was accepted.
int settle(host *h, settle_call *how, weir_token token);

weir_queue_status queue_status(host *h, weir_queue_id queue);
weir_consumer_status consumer_status(host *h, weir_consumer_id consumer);
weir_counters counters(host *h);
weir_notice next_notice(host *h);

#endif
