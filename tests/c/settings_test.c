// Settings by name, while the group runs.

#include "host.h"

TEST(a_topic_gets_its_own_lease_while_the_group_runs) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  OK(weir_group_configure(h.group, "follow-load", "false"));
  offer(&h, add_region(&h, 1), 1, 10);
  OK(weir_group_configure(h.group, "lease-ms", " 2 min "));
  OK(weir_topic_configure(h.group, h.topic, "lease-ms", "30s"));
  EQUAL(run_poll(&h, request_of(&h, join(&h, "c"), 100)), 1);
  int64_t deadline_ms;
  OK(weir_group_get_next_deadline(h.group, &deadline_ms));
  EQUAL(deadline_ms, h.now_ms + 30000);

  weir_setting lease;
  size_t count;
  OK(weir_topic_list_settings(h.group, h.topic, &lease, 1, &count));
  CONTAINS(lease.name, "lease-ms");
  CONTAINS(lease.value, "30000");
  CONTAINS(lease.default_value, "600000");
  CHECK(count >= 10 && lease.per_topic && lease.set_for_topic);
  OK(weir_topic_configure(h.group, h.topic, "lease-ms", NULL));
  OK(weir_topic_list_settings(h.group, h.topic, &lease, 1, &count));
  CONTAINS(lease.value, "120000");
  host_close(&h);
}

TEST(the_typed_options_show_what_was_set_by_name) {
  host h = host_open((weir_options){.backoff_ms = 5}, WEIR_STORAGE_BUILT_IN);
  OK(weir_group_configure(h.group, "max-attempts", "unlimited"));
  OK(weir_group_configure(h.group, "order", "round-robin"));
  OK(weir_group_configure(h.group, "backoff-ms", NULL));
  REFUSED(weir_group_configure(h.group, "ordr", "lag"), INVALID_ARGUMENT, "nearest is order");
  REFUSED(weir_group_configure(h.group, "order", "any"), INVALID_ARGUMENT, "lag or round-robin");
  REFUSED(weir_group_configure(h.group, "order", "\xff"), INVALID_ARGUMENT, "UTF-8");
  weir_options options = SIZED(weir_options);
  OK(weir_group_get_options(h.group, &options));
  EQUAL(options.max_attempts, WEIR_UNLIMITED);
  EQUAL(options.order, WEIR_ORDER_ROUND_ROBIN);
  EQUAL(options.backoff_ms, -1);
  host_close(&h);
}

TEST(an_empty_poll_says_how_long_to_wait) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  OK(weir_queue_set_unoffered(h.group, add_region(&h, 1), 5, h.now_ms));
  OK(weir_group_configure(h.group, "max-wait-ms", "1s"));
  EQUAL(run_poll(&h, request_of(&h, join(&h, "c"), 100)), 0);
  EQUAL(h.response.wait_ms, 1000);
  host_close(&h);
}
