// Settings, names, lists and notices reach C intact.

#include <string.h>

#include "host.h"

TEST(options_come_back_as_given_or_as_their_defaults) {
  weir_options given = {
      sizeof given,           1, 2, 3, 4, WEIR_UNLIMITED, WEIR_EXHAUSTED_DISCARD, 5,
      WEIR_ORDER_ROUND_ROBIN, 1};
  weir_options usual = {sizeof usual,        600000,  60000,          60000, -1, WEIR_UNLIMITED,
                        WEIR_EXHAUSTED_PARK, 1000000, WEIR_ORDER_LAG, 1};
  const weir_options *cases[][2] = {
      {&given, &given}, {&SIZED(weir_options), &usual}, {NULL, &usual}};
  for (size_t i = 0; i < LENGTH(cases); i++) {
    weir_group group;
    weir_options read = SIZED(weir_options);
    OK(weir_group_open(cases[i][0], &group));
    OK(weir_group_get_options(group, &read));
    CHECK(!memcmp(&read, cases[i][1], sizeof read));
    OK(weir_group_close(group));
  }
}

TEST(the_library_tells_its_release_and_its_clock) {
  CHECK(weir_abi_version() >= WEIR_ABI_VERSION);
  CONTAINS(weir_version(), ".");
  CONTAINS(weir_reason_name(-1), "unknown");
  CONTAINS(weir_health_name(5), "unknown");

  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  int64_t before_ms = weir_now_ms(), deadline_ms;
  h.now_ms = WEIR_NOW;
  join(&h, "c");
  OK(weir_group_get_next_deadline(h.group, &deadline_ms));
  CHECK(deadline_ms >= before_ms + 60000 && deadline_ms <= weir_now_ms() + 60001);
  host_close(&h);
}

TEST(names_are_found_and_read_back) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queue = add_region(&h, 1);
  weir_consumer_id consumer = join(&h, "c");
  uint64_t found;
  char text[WEIR_NAME_CAPACITY];
  OK(weir_topic_get_name(h.group, h.topic, text, sizeof text, NULL));
  OK(weir_topic_find(h.group, text, &found));
  EQUAL(found, h.topic);
  OK(weir_queue_get_name(h.group, queue, text, sizeof text, NULL));
  OK(weir_queue_find(h.group, h.topic, text, &found));
  EQUAL(found, queue);
  OK(weir_consumer_get_name(h.group, consumer, text, sizeof text, NULL));
  OK(weir_consumer_find(h.group, text, &found));
  EQUAL(found, consumer);
  host_close(&h);
}

TEST(short_room_cuts_text_between_characters) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  weir_consumer_id consumer = join(&h, "a\xE6\xB0\xB4");
  const char *expected[] = {"#####", "", "a", "a", "a", "a\xE6\xB0\xB4"};
  for (size_t capacity = 0; capacity < LENGTH(expected); capacity++) {
    char text[] = "#####";
    size_t length;
    OK(weir_consumer_get_name(h.group, consumer, text, capacity, &length));
    EQUAL(length, 4);
    CHECK(!strcmp(text, expected[capacity]));
  }
  host_close(&h);
}

TEST(a_list_gives_its_whole_count_and_what_fits) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  add_region(&h, 2);
  weir_queue_id first = add_region(&h, 1);
  weir_consumer_id consumer = join(&h, "c");
  uint64_t ids[2] = {0};
  size_t count;
  OK(weir_group_list_queues(h.group, NULL, 0, &count));
  EQUAL(count, 2);
  OK(weir_group_list_queues(h.group, ids, 1, &count));
  CHECK(count == 2 && ids[0] == first && ids[1] == 0);
  OK(weir_group_list_topics(h.group, ids, 2, &count));
  CHECK(count == 1 && ids[0] == h.topic);
  OK(weir_group_list_consumers(h.group, ids, 2, &count));
  CHECK(count == 1 && ids[0] == consumer);
  OK(weir_consumer_list_topics(h.group, consumer, ids, 2, &count));
  CHECK(count == 1 && ids[0] == h.topic);
  host_close(&h);
}

TEST(notices_keep_their_names_after_the_ids_end) {
  host h = host_open((weir_options){.report_moves = 1}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queue = add_region(&h, 1);
  weir_consumer_id old = join(&h, "line\nbreak"), heir = join(&h, "heir"), forgotten;
  EQUAL(next_notice(&h).previous_owner, 0);
  OK(weir_consumer_evict(h.group, old, h.now_ms));
  OK(weir_consumer_forget_idle(h.group, &forgotten));
  EQUAL(forgotten, old);
  OK(weir_consumer_forget_idle(h.group, &forgotten));
  EQUAL(forgotten, 0);
  EQUAL(counters(&h).evictions, 1);
  OK(weir_topic_remove(h.group, h.topic));

  weir_notice notice = next_notice(&h);
  CHECK(notice.kind == WEIR_NOTICE_EVICTED && notice.consumer == old);
  notice = next_notice(&h);
  CHECK(notice.kind == WEIR_NOTICE_MOVED && notice.queue == queue);
  CHECK(notice.previous_owner == old && notice.consumer == heir);
  CONTAINS(notice.topic_name, "t");
  CONTAINS(notice.region_name, "DataRegion[1]");
  CONTAINS(notice.previous_owner_name, "line\nbreak");
  CONTAINS(notice.consumer_name, "heir");
  CONTAINS(notice.message, "from consumer \"line\\nbreak\" to consumer \"heir\"");
  host_close(&h);
}
