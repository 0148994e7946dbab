// How far behind a queue is, with IoTDB's figures.

#include "host.h"

// The lag by the formula, which a group that gets this report must show too.
static int64_t lag(weir_report report) {
  int64_t result;
  OK(weir_report_get_lag(&report, &result));
  host h = host_open((weir_options){0}, WEIR_STORAGE_HOST);
  weir_queue_id queue = add_region(&h, 1);
  OK(weir_queue_report(h.group, queue, &report, h.now_ms));
  EQUAL(queue_status(&h, queue).lag, result);
  host_close(&h);
  return result;
}

TEST(lag_counts_the_unread_log) {
  EQUAL(lag((weir_report){.wal_index = 300000, .next_index = 1}), 300000);
  EQUAL(lag((weir_report){.wal_index = 300000, .next_index = 2}), 299999);
  EQUAL(lag((weir_report){.wal_index = 300000, .next_index = 2, .lingering = 1}), 300000);
}

TEST(lag_follows_one_event_to_its_ack) {
  EQUAL(lag((weir_report){.wal_index = 1, .next_index = 2, .lingering = 1}), 1);
  EQUAL(lag((weir_report){.wal_index = 1, .next_index = 2, .ready = 1}), 1);
  EQUAL(lag((weir_report){.wal_index = 1, .next_index = 2, .in_flight = 1}), 1);
  EQUAL(lag((weir_report){.wal_index = 1, .next_index = 2}), 0);
}

TEST(lag_reads_every_part_and_is_never_negative) {
  EQUAL(
      lag((weir_report){.ready = 1, .in_flight = 2, .buffered = 4, .lingering = 8, .pending = 16}),
      31);
  EQUAL(lag((weir_report){.wal_index = -1}), 0);
  EQUAL(lag((weir_report){.ready = INT64_MAX, .buffered = INT64_MAX}), INT64_MAX);
  EQUAL(lag((weir_report){.ready = 5, .lag_unknown = 1}), WEIR_NONE);
  EQUAL(lag((weir_report){.wal_index = 999, .next_index = -1001}), WEIR_NONE);
}

TEST(a_hosts_queue_stalls_until_a_commit) {
  host h = host_open((weir_options){.stall_timeout_ms = 5000}, WEIR_STORAGE_HOST);
  weir_queue_id queue = add_region(&h, 1);
  OK(weir_queue_report(h.group, queue, &(weir_report){.ready = 2}, h.now_ms));
  h.now_ms += 5001;
  weir_queue_status status = queue_status(&h, queue);
  CONTAINS(weir_health_name(status.health), "stalled");
  EQUAL(status.offered, WEIR_NONE);
  OK(weir_queue_committed(h.group, queue, 1));
  CONTAINS(weir_health_name(queue_status(&h, queue).health), "catching_up");
  host_close(&h);
}

TEST(a_built_in_queue_gives_entries_bytes_and_age) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queue = add_region(&h, 1);
  weir_event events[] = {{1, 100, 64, 400}, {2, 50, 6, 0}};
  OK(weir_queue_offer(h.group, queue, events, 2, h.now_ms));
  OK(weir_queue_set_unoffered(h.group, queue, 30, h.now_ms));
  weir_queue_status status = queue_status(&h, queue);
  EQUAL(status.topic, h.topic);
  EQUAL(status.lag, 100);
  EQUAL(status.bytes, 150);
  EQUAL(status.age_ms, 600);
  EQUAL(status.ready, 2);
  OK(weir_queue_set_unoffered(h.group, queue, WEIR_NONE, h.now_ms));
  EQUAL(queue_status(&h, queue).lag, WEIR_NONE);
  host_close(&h);
}

TEST(a_loss_is_counted_announced_and_outlives_its_queue) {
  host h = host_open((weir_options){0}, WEIR_STORAGE_BUILT_IN);
  weir_queue_id queue = add_region(&h, 1);
  offer(&h, add_region(&h, 2), 1, 10);
  REFUSED(weir_queue_report_loss(h.group, queue, 99, 1), INVALID_ARGUMENT, "cause is 99");
  REFUSED(weir_queue_report_loss(h.group, queue, 0, -2), INVALID_ARGUMENT, "entries is -2");
  OK(weir_queue_report_loss(h.group, queue, WEIR_LOSS_RETENTION, 24154));
  OK(weir_queue_report_loss(h.group, queue, WEIR_LOSS_MIGRATION, WEIR_NONE));

  weir_losses losses = queue_status(&h, queue).losses;
  EQUAL(losses.reports, 2);
  EQUAL(losses.uncounted, 1);
  EQUAL(losses.entries_by_cause[WEIR_LOSS_RETENTION], 24154);
  CONTAINS(weir_loss_cause_name(losses.last_cause), "migration");
  weir_notice notice = next_notice(&h);
  EQUAL(notice.kind, WEIR_NOTICE_LOST);
  EQUAL(notice.loss_cause, WEIR_LOSS_RETENTION);
  EQUAL(notice.lost_entries, 24154);
  EQUAL(next_notice(&h).lost_entries, WEIR_NONE);

  weir_totals totals = SIZED(weir_totals);
  OK(weir_queue_remove(h.group, queue));
  OK(weir_topic_get_totals(h.group, h.topic, h.now_ms, &totals));
  EQUAL(totals.lag, 1);
  EQUAL(totals.health, WEIR_HEALTH_CATCHING_UP);
  EQUAL(totals.losses.entries, 24154);
  OK(weir_topic_remove(h.group, h.topic));
  OK(weir_group_get_totals(h.group, h.now_ms, &totals));
  EQUAL(totals.regions, 0);
  EQUAL(totals.losses.entries, 24154);
  host_close(&h);
}
