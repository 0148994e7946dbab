// One good call of each function that takes a group, for tests that spoil one thing in all of them.

#ifndef WEIR_TESTS_EVERY_CALL_H
#define WEIR_TESTS_EVERY_CALL_H

#include "host.h"

// A group with a queue of each kind, a leased event, and a poll under way.
typedef struct {
  weir_group group;
  weir_topic_id topic;
  weir_topic_set_id topics;
  weir_queue_id queue, own_queue;
  weir_consumer_id consumer;
  weir_poll_id poll;
  weir_token token;
} scene;

scene scene_open(void);

typedef enum { POINTERS, IDS, TIMES, NOTHING } argument_kind;

// Asks that the argument of this kind and position be NULL, 0xBAD or -2.
typedef struct {
  argument_kind kind;
  int position;
  // Set by the call if it has such an argument.
  int applied;
} spoiler;

// What make_call() returns for a number past the last call.
enum { NO_SUCH_CALL = -1 };

weir_result make_call(const scene *s, int number, spoiler *spoil);

#endif
