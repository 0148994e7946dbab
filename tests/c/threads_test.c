// Closing a group while other threads are in every other call.

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <string.h>

#include "every_call.h"

enum { CALLERS = 8, ROUNDS = 40 };

static pthread_barrier_t barrier;
// Written by the main thread between rounds.
static scene shared;
static int call_count;

static weir_result call(int number) {
  return make_call(&shared, number % call_count, &(spoiler){.kind = NOTHING});
}

// Each round, each caller starts at another call, and closes the group at another moment.
static void *race(void *argument) {
  int caller = (int)(intptr_t)argument;
  for (int round = 0; round < ROUNDS; round++) {
    pthread_barrier_wait(&barrier);
    int first = caller * 7 + round, closing_step = 100 + (caller * 131 + round * 37) % 900;
    int closed = 0;
    for (int step = 0; step < closing_step; step++) {
      weir_result result = call(first + step);
      CHECK(result != WEIR_ERROR_PANICKED);
      CHECK(!closed || result == WEIR_ERROR_CLOSED);
      closed = result == WEIR_ERROR_CLOSED;
    }
    OK(weir_group_close(shared.group));

    // A new group may take the closed one's place at once. The old handle must not reach it.
    weir_group heir;
    size_t topics;
    OK(weir_group_open(NULL, &heir));
    for (int step = 0; step < call_count; step++) EQUAL(call(step), WEIR_ERROR_CLOSED);
    OK(weir_group_list_topics(heir, NULL, 0, &topics));
    EQUAL(topics, 0);
    OK(weir_group_close(heir));
    pthread_barrier_wait(&barrier);
  }
  return NULL;
}

TEST(close_races_with_every_other_call) {
  while (make_call(&shared, call_count, &(spoiler){.kind = NOTHING}) != NO_SUCH_CALL) call_count++;
  pthread_t callers[CALLERS];
  EQUAL(pthread_barrier_init(&barrier, NULL, CALLERS + 1), 0);
  for (intptr_t i = 0; i < CALLERS; i++)
    EQUAL(pthread_create(&callers[i], NULL, race, (void *)i), 0);
  for (int round = 0; round < ROUNDS; round++) {
    shared = scene_open();
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
  }
  for (int i = 0; i < CALLERS; i++) pthread_join(callers[i], NULL);
  pthread_barrier_destroy(&barrier);
}

static pthread_key_t exit_handler;
static int polls_at_exit;

static void poll_and_fail(void *unused) {
  (void)unused;
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  own_queue own = {.id = add_region(&h, 1), .report.ready = 1};
  polls_at_exit += (int)drive_poll(&h, request_of(&h, join(&h, "c"), 10), &own, 1);
  host_close(&h);
  REFUSED(weir_group_tick(h.group, 0), CLOSED, "closed");
}

static void *fail_twice(void *unused) {
  EQUAL(strlen(weir_last_error()), 0);
  poll_and_fail(unused);
  EQUAL(pthread_setspecific(exit_handler, &exit_handler), 0);
  return NULL;
}

TEST(each_thread_has_its_own_error_to_its_very_end) {
  REFUSED(weir_group_open(NULL, NULL), INVALID_ARGUMENT, "group_out");
  pthread_t thread;
  EQUAL(pthread_key_create(&exit_handler, poll_and_fail), 0);
  EQUAL(pthread_create(&thread, NULL, fail_twice, NULL), 0);
  pthread_join(thread, NULL);
  EQUAL(polls_at_exit, 2);
  CONTAINS(weir_last_error(), "group_out");
}
