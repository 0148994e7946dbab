// A host's mistake gets an error that names the cause, and changes nothing.

#include <string.h>

#include "every_call.h"

// All that a scene shows of itself.
typedef struct {
  weir_counters counters;
  weir_queue_status queues[2];
  weir_consumer_status consumer;
  size_t lengths[4];
} snapshot;

static snapshot snapshot_of(const scene *s) {
  host h = {.group = s->group, .now_ms = 1000};
  snapshot shot = {counters(&h),
                   {queue_status(&h, s->queue), queue_status(&h, s->own_queue)},
                   consumer_status(&h, s->consumer),
                   {0}};
  OK(weir_group_list_topics(s->group, NULL, 0, &shot.lengths[0]));
  OK(weir_group_list_queues(s->group, NULL, 0, &shot.lengths[1]));
  OK(weir_group_list_consumers(s->group, NULL, 0, &shot.lengths[2]));
  OK(weir_poll_list_queues(s->group, s->poll, NULL, 0, &shot.lengths[3]));
  return shot;
}

static void close_unchanged(const scene *s, snapshot before) {
  snapshot after = snapshot_of(s);
  CHECK(!memcmp(&before, &after, sizeof before));
  OK(weir_group_close(s->group));
}

// Spoils each argument of this kind of each call in turn, and returns how many there were.
static int spoil_each(argument_kind kind, weir_result error, const char *cause) {
  for (int number = 0, position = 0, spoiled = 0;;) {
    scene s = scene_open();
    snapshot before = snapshot_of(&s);
    spoiler spoil = {kind, position, 0};
    weir_result result = make_call(&s, number, &spoil);
    if (spoil.applied) {
      EQUAL(result, error);
      CONTAINS(weir_last_error(), cause);
      close_unchanged(&s, before);
      position++, spoiled++;
    } else {
      OK(weir_group_close(s.group));
      if (result == NO_SUCH_CALL) return spoiled;
      position = 0, number++;
    }
  }
}

static void every_call_is_refused(const scene *s, weir_result error, const char *cause) {
  weir_result result;
  int number = 0;
  while ((result = make_call(s, number++, &(spoiler){.kind = NOTHING})) != NO_SUCH_CALL) {
    EQUAL(result, error);
    CONTAINS(weir_last_error(), cause);
  }
  CHECK(number > 60);
}

TEST(each_null_pointer_is_refused) {
  CHECK(spoil_each(POINTERS, WEIR_ERROR_INVALID_ARGUMENT, "is NULL") > 50);
  REFUSED(weir_group_open(NULL, NULL), INVALID_ARGUMENT, "group_out is NULL");
  REFUSED(weir_budget_nine_tenths(1, NULL), INVALID_ARGUMENT, "budget_bytes_out is NULL");
  REFUSED(weir_report_get_lag(NULL, &(int64_t){0}), INVALID_ARGUMENT, "report is NULL");
}

TEST(each_unknown_id_is_refused) { CHECK(spoil_each(IDS, WEIR_ERROR_UNKNOWN_ID, "0xbad") > 40); }

TEST(each_negative_time_is_refused) {
  CHECK(spoil_each(TIMES, WEIR_ERROR_INVALID_ARGUMENT, "now_ms is -2") > 20);
}

TEST(a_closed_or_made_up_handle_is_refused) {
  scene closed = scene_open();
  OK(weir_group_close(closed.group));
  scene heir = scene_open();
  snapshot before = snapshot_of(&heir);
  OK(weir_group_close(closed.group));
  every_call_is_refused(&closed, WEIR_ERROR_CLOSED, "closed");
  const weir_group made_up[] = {0, 1, UINT64_MAX, heir.queue, (uintptr_t)&heir};
  for (size_t i = 0; i < LENGTH(made_up); i++) {
    closed.group = made_up[i];
    every_call_is_refused(&closed, WEIR_ERROR_CLOSED, "never a group's");
    REFUSED(weir_group_close(made_up[i]), CLOSED, "never a group's");
  }
  close_unchanged(&heir, before);
}

TEST(a_panic_is_an_error_and_other_groups_go_on) {
  scene failed = scene_open(), other = scene_open();
  snapshot before = snapshot_of(&other);
  REFUSED(weir_group_force_panic(failed.group), PANICKED, "the host asked for this failure");
  every_call_is_refused(&failed, WEIR_ERROR_PANICKED, "close the group and open a new one");
  OK(weir_group_close(failed.group));
  close_unchanged(&other, before);
}

TEST(stale_foreign_and_mixed_up_ids_are_refused) {
  scene s = scene_open(), other = scene_open();
  weir_queue_id stale, heir;
  OK(weir_queue_add(s.group, s.topic, "brief", &stale));
  OK(weir_queue_remove(s.group, stale));
  OK(weir_queue_add(s.group, s.topic, "brief", &heir));
  snapshot before = snapshot_of(&s);
  REFUSED(weir_queue_remove(s.group, stale), UNKNOWN_ID, "it was removed");
  REFUSED(weir_queue_remove(s.group, other.queue), UNKNOWN_ID, "another group's");
  REFUSED(weir_queue_remove(s.group, s.topic), UNKNOWN_ID, "queue id");
  CHECK(!settle(&(host){.group = s.group}, weir_delivery_ack, other.token));
  OK(weir_group_close(other.group));
  close_unchanged(&s, before);
}

TEST(bad_names_are_refused) {
  scene s = scene_open();
  snapshot before = snapshot_of(&s);
  uint64_t ids[2] = {0};
  char too_long[WEIR_MAX_NAME_BYTES + 2] = {0};
  memset(too_long, 'x', sizeof too_long - 1);
  REFUSED(weir_consumer_add(s.group, "\xC3\x28", ids), INVALID_ARGUMENT, "name is not UTF-8");
  REFUSED(weir_consumer_add(s.group, "", ids), INVALID_ARGUMENT, "name is empty");
  REFUSED(weir_consumer_add(s.group, too_long, ids), LIMIT, "the limit is 1024");
  REFUSED(weir_consumer_find(s.group, "\x1b[31m", ids), NOT_FOUND, "consumer \"\\u{1b}[31m\"");
  REFUSED(weir_topic_find(s.group, "none", ids), NOT_FOUND, "no topic \"none\"");
  REFUSED(weir_queue_find(s.group, s.topic, "none", ids), NOT_FOUND, "no Region \"none\"");
  REFUSED(weir_topic_add(s.group, "t", 0, 0, ids), ALREADY_EXISTS, "topic \"t\"");
  const char *regions[] = {"good", "\xFF"};
  REFUSED(weir_queue_add_many(s.group, s.topic, regions, 2, ids), INVALID_ARGUMENT, "not UTF-8");
  EQUAL(ids[0], 0);

  // Escaped, this name is longer than a message.
  memset(too_long, 1, sizeof too_long - 1);
  REFUSED(weir_topic_find(s.group, too_long, ids), NOT_FOUND, "there is no topic");
  EQUAL(strlen(weir_last_error()), WEIR_MESSAGE_CAPACITY - 1);
  close_unchanged(&s, before);
}

#define INVALID(call, cause) REFUSED(call, INVALID_ARGUMENT, cause)

TEST(bad_numbers_are_refused) {
  scene s = scene_open();
  snapshot before = snapshot_of(&s);
  weir_group g = s.group;
  uint64_t id;
  int64_t number;
  weir_event events[] = {{.size_bytes = 1}, {.size_bytes = -1}};
  weir_request request = {sizeof request, s.consumer, s.topics, .budget_bytes = -1};
  INVALID(weir_queue_offer(g, s.queue, events, 2, 1000), "size_bytes is -1, and it cannot be neg");
  INVALID(weir_queue_offer(g, s.queue, events, (size_t)-1, 1000), "length that is negative");
  INVALID(weir_queue_offer(g, s.queue, (weir_event *)((uintptr_t)events + 1), 1, 1000), "aligned");
  INVALID(weir_delivery_nack_partly_read(g, s.token, -1, 1000, NULL), "position is -1");
  INVALID(weir_delivery_hand_back_resized(g, s.token, -1, 1000, NULL), "size_bytes is -1");
  INVALID(weir_poll_begin(g, &request, 1000, &id), "budget_bytes is -1");
  INVALID(weir_poll_plan(g, s.poll, &(weir_report){.ready = -1}, 1), "ready is -1");
  INVALID(weir_poll_admit(g, s.poll, &(weir_candidate){.size_bytes = -1}, &number), "size_bytes");
  INVALID(weir_queue_set_unoffered(g, s.queue, -2, 1000), "entries is -2");
  INVALID(weir_queue_set_active(g, s.queue, 2), "active is 2, and it must be 0 or 1");
  INVALID(weir_topic_add(g, "new", 2, 0, &id), "mode is 2");
  INVALID(weir_topic_add(g, "new", 0, -1, &id), "storage is -1");
  INVALID(weir_topic_set_leaders(g, s.topic, INT64_MAX, NULL, 0), "too large");
  INVALID(weir_budget_nine_tenths(-1, &number), "limit_bytes is -1");
  INVALID(weir_group_get_counters(g, &(weir_counters){0}), "struct_size of counters_out is 0");
  INVALID(weir_group_open(&(weir_options){.struct_size = 12}, &id), "set it to its sizeof");
  INVALID(weir_group_open(&(weir_options){sizeof(weir_options), .lease_ms = -1}, &id), "lease_ms");
  request.budget_bytes = 1;
  INVALID(weir_poll_run(g, &request, 1000, NULL, 0, &SIZED(weir_response)), "capacity is 0");
  events[1].size_bytes = INT64_MAX;
  REFUSED(weir_queue_offer(g, s.queue, events, 2, 1000), LIMIT, "bytes in an event");
  close_unchanged(&s, before);
}

TEST(calls_out_of_order_are_refused) {
  scene s = scene_open();
  snapshot before = snapshot_of(&s);
  weir_group g = s.group;
  weir_visit visit;
  int64_t verdict;
  REFUSED(weir_poll_next_queue(g, s.poll, &visit), WRONG_STATE, "planned first");
  REFUSED(weir_poll_admit(g, s.poll, &(weir_candidate){0}, &verdict), WRONG_STATE, "no queue");
  REFUSED(weir_poll_try_send(g, s.poll, &verdict), WRONG_STATE, "refused no event");
  INVALID(weir_poll_plan(g, s.poll, NULL, 0), "0 reports for 1 queues");
  REFUSED(weir_queue_offer(g, s.own_queue, NULL, 0, 1000), WRONG_STATE, "for built-in queues");
  REFUSED(weir_queue_handed_back(g, s.queue), WRONG_STATE, "for the host's queues");
  REFUSED(weir_queue_retry(g, s.queue, 1, 1000), NOT_FOUND, "parked event");
  close_unchanged(&s, before);
}

TEST(a_full_queue_refuses_the_whole_offer) {
  host h = host_open((weir_options){.queue_capacity = 1}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queue = add_region(&h, 1);
  REFUSED(weir_queue_offer(h.group, queue, (weir_event[2]){{0}}, 2, 0), QUEUE_FULL,
          "2 were offered");
  EQUAL(queue_status(&h, queue).offered, 0);
  host_close(&h);
}
