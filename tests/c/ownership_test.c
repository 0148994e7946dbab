// Who owns each Region, with IoTDB's figures.

#include <stdio.h>

#include "host.h"

static host with_regions(int first, int last) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  for (int region = first; region <= last; region++) add_region(&h, region);
  return h;
}

static void join_many(host *h, weir_consumer_id *consumers, int count) {
  for (int i = 0; i < count; i++) {
    char name[32];
    snprintf(name, sizeof name, "consumer-%d", i);
    consumers[i] = join(h, name);
  }
}

static weir_consumer_id owner_of(host *h, weir_queue_id queue) {
  weir_consumer_id owner;
  OK(weir_queue_get_owner(h->group, queue, &owner));
  return owner;
}

TEST(forty_consumers_own_one_region_each) {
  host h = with_regions(3, 42);
  weir_consumer_id consumers[40];
  join_many(&h, consumers, 40);
  for (int i = 0; i < 40; i++) EQUAL(consumer_status(&h, consumers[i]).regions, 1);

  int64_t before = counters(&h).moves;
  OK(weir_consumer_leave(h.group, consumers[7], h.now_ms));
  EQUAL(counters(&h).moves - before, 1);
  EQUAL(consumer_status(&h, join(&h, "consumer-7")).regions, 1);
  EQUAL(counters(&h).moves - before, 2);
  host_close(&h);
}

TEST(a_second_consumer_moves_20_and_a_third_13) {
  host h = with_regions(3, 42);
  join(&h, "a");
  join(&h, "b");
  EQUAL(counters(&h).moves, 20);
  join(&h, "c");
  EQUAL(counters(&h).moves, 20 + 13);
  host_close(&h);
}

TEST(a_leave_moves_only_the_leavers_regions) {
  host h = with_regions(3, 42);
  weir_consumer_id consumers[4];
  weir_queue_id held[40];
  size_t count;
  join_many(&h, consumers, 4);
  OK(weir_consumer_list_queues(h.group, consumers[1], held, LENGTH(held), &count));
  EQUAL(count, 10);

  int64_t before = counters(&h).moves;
  OK(weir_consumer_leave(h.group, consumers[1], h.now_ms));
  EQUAL(counters(&h).moves - before, 10);
  for (size_t i = 0; i < count; i++) CHECK(consumer_status(&h, owner_of(&h, held[i])).live);
  host_close(&h);
}

TEST(regions_come_and_go_and_no_other_moves) {
  host h = with_regions(3, 11);
  weir_consumer_id consumers[3];
  join_many(&h, consumers, 3);
  int64_t before = counters(&h).moves;

  const char *names[] = {"DataRegion[12]", "DataRegion[13]", "DataRegion[14]"};
  weir_queue_id added[3];
  OK(weir_queue_add_many(h.group, h.topic, names, 3, added));
  for (int i = 0; i < 3; i++) EQUAL(consumer_status(&h, consumers[i]).regions, 4);
  for (int i = 0; i < 3; i++) OK(weir_queue_remove(h.group, added[i]));
  for (int i = 0; i < 3; i++) EQUAL(consumer_status(&h, consumers[i]).regions, 3);
  EQUAL(counters(&h).moves, before);
  host_close(&h);
}

TEST(more_consumers_than_regions_no_consumer_no_region) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  weir_consumer_id consumers[5];
  join_many(&h, consumers, 5);
  for (int i = 0; i < 5; i++) EQUAL(consumer_status(&h, consumers[i]).regions, 0);

  weir_queue_id queues[] = {add_region(&h, 3), add_region(&h, 4), add_region(&h, 5)};
  int owners = 0;
  for (int i = 0; i < 5; i++) owners += consumer_status(&h, consumers[i]).regions == 1;
  EQUAL(owners, 3);

  for (int i = 0; i < 5; i++) OK(weir_consumer_unsubscribe(h.group, consumers[i], h.topic, 1000));
  for (int i = 0; i < 3; i++) EQUAL(owner_of(&h, queues[i]), 0);
  host_close(&h);
}

TEST(three_nodes_give_twelve_consumers_one_leader_each) {
  const weir_leader leaders[] = {{1, 4}, {2, 4}, {3, 4}};
  const int strides[] = {1, 5, 7};
  int64_t led[12] = {0};
  for (int node = 0; node < 3; node++) {
    host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
    for (int region = 0; region < 12; region++) {
      OK(weir_queue_set_active(h.group, add_region(&h, region), region % 3 == node));
    }
    OK(weir_topic_set_leaders(h.group, h.topic, node + 1, leaders, 3));
    weir_consumer_id consumers[12];
    for (int i = 0; i < 12; i++) {
      int next = i * strides[node] % 12;
      consumers[next] = join(&h, (char[]){(char)('a' + next), 0});
    }
    for (int i = 0; i < 12; i++) led[i] += consumer_status(&h, consumers[i]).regions;
    host_close(&h);
  }
  for (int i = 0; i < 12; i++) EQUAL(led[i], 1);
}
