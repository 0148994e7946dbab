// A child that is forked while other threads are inside Weir.

#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <time.h>

#include "every_call.h"
#include "process.h"

enum { FORKS = 8, CALLERS = 3, CALLS = 100, REGIONS = 100, SECONDS_TO_A_HANG = 60 };

static scene inherited;
static host busy;

// Holds the group's lock for most of the time, and now and then that of the list of groups.
static void *call(void *group) {
  weir_queue_id queues[REGIONS];
  size_t count;
  for (int i = 0; i < CALLS; i++) {
    weir_group brief;
    OK(weir_group_list_queues(*(weir_group *)group, queues, REGIONS, &count));
    OK(weir_group_open(NULL, &brief));
    OK(weir_group_close(brief));
  }
  return NULL;
}

static void fork_beside_callers(host *h, void (*in_the_child)(void)) {
  pthread_t callers[CALLERS];
  *h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  for (int i = 0; i < REGIONS; i++) add_region(h, i);
  for (int i = 0; i < CALLERS; i++) EQUAL(pthread_create(&callers[i], NULL, call, &h->group), 0);
  nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
  in_a_process(in_the_child);
  for (int i = 0; i < CALLERS; i++) pthread_join(callers[i], NULL);
  offer(h, add_region(h, REGIONS), 7, 1);
  EQUAL(run_poll(h, request_of(h, join(h, "c"), 10)), 1);
  CHECK(settle(h, weir_delivery_ack, h->deliveries[0].token));
}

static void inherited_groups_are_refused(void) {
  REFUSED(weir_group_close(busy.group), CLOSED, "fork");
  for (int number = 0;; number++) {
    weir_result result = make_call(&inherited, number, &(spoiler){.kind = NOTHING});
    if (result == NO_SUCH_CALL) break;
    REFUSED(result, CLOSED, "fork");
  }
}

// At a plain exit, Valgrind would count what was inherited as leaks.
static void succeed(void) { EQUAL(execlp("true", "true", (char *)NULL), 0); }

static host of_child;

static void grandchild(void) {
  alarm(SECONDS_TO_A_HANG);
  inherited_groups_are_refused();
  REFUSED(weir_group_close(of_child.group), CLOSED, "fork");
  succeed();
}

static void child(void) {
  alarm(SECONDS_TO_A_HANG);
  inherited_groups_are_refused();
  fork_beside_callers(&of_child, grandchild);
  inherited_groups_are_refused();
  host_close(&of_child);
  succeed();
}

TEST(a_forked_child_is_refused_inherited_groups_and_can_open_its_own) {
  inherited = scene_open();
  for (int i = 0; i < FORKS; i++) {
    fork_beside_callers(&busy, child);
    host_close(&busy);
  }
  OK(weir_group_close(inherited.group));
}
