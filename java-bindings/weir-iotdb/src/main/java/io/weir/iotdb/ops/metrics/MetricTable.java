package io.weir.iotdb.ops.metrics;

import static io.weir.iotdb.ops.metrics.Series.Kind.CHOICE;
import static io.weir.iotdb.ops.metrics.Series.Kind.CONSUMER;
import static io.weir.iotdb.ops.metrics.Series.Kind.COUNT;
import static io.weir.iotdb.ops.metrics.Series.Kind.COUNTER;
import static io.weir.iotdb.ops.metrics.Series.Kind.DEVICE;
import static io.weir.iotdb.ops.metrics.Series.Kind.FAULT;
import static io.weir.iotdb.ops.metrics.Series.Kind.FLAG;
import static io.weir.iotdb.ops.metrics.Series.Kind.GAUGE;
import static io.weir.iotdb.ops.metrics.Series.Kind.TOPICS;

import io.weir.Direction;
import io.weir.LossCause;
import io.weir.MoveCause;
import io.weir.Reason;
import io.weir.WaitCause;
import io.weir.iotdb.broker.BackfillProgress;
import io.weir.iotdb.ops.report.ConsumerReport;
import io.weir.iotdb.ops.report.GroupReport;
import io.weir.iotdb.ops.report.Idleness;
import io.weir.iotdb.ops.report.NodeReport;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.ops.report.RegionStatus;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.ops.report.TopicReport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Every metric, once. A DataNode publishes by these rows, and a view of the cluster reads by them.
 */
public final class MetricTable {
  /** Takes series. Labels are names and values in turn. */
  public interface Sink {
    void gauge(String name, long value, String[] labels);

    void counter(String name, long value, String[] labels);
  }

  /** The metrics of one kind of report, and the labels that tell one report from another. */
  static final class Family<T> {
    final String reports;
    final List<String> keys;
    final List<Series<T>> series = new ArrayList<>();

    Family(String reports, String... keys) {
      this.reports = reports;
      this.keys = Arrays.asList(keys);
    }

    Family<T> add(
        String name,
        Series.Kind kind,
        String field,
        Function<T, Object> figure,
        Enum<?>... choices) {
      series.add(new Series<>(name, kind, field, figure, choices));
      return this;
    }

    void publish(T report, Sink sink, String... names) {
      String[] labels = new String[2 * names.length];
      for (int key = 0; key < names.length; key++) {
        labels[2 * key] = keys.get(key);
        labels[2 * key + 1] = Labels.encode(names[key]);
      }
      series.forEach(one -> one.publish(report, labels, sink));
    }
  }

  private static final Family<QueueReport> QUEUES =
      new Family<QueueReport>("queues", "group", "topic", "region")
          .add("weir_queue_status", CHOICE, "status", QueueReport::getStatus, RegionStatus.values())
          .add("weir_queue_lag", GAUGE, "lag", QueueReport::getLag)
          .add("weir_queue_in_flight", COUNT, "in_flight", QueueReport::getInFlight)
          .add("weir_queue_bytes", GAUGE, "bytes", QueueReport::getBytes)
          .add("weir_queue_age_ms", GAUGE, "age_ms", QueueReport::getAgeMs)
          .add("weir_queue_parked", COUNT, "parked", QueueReport::getParked)
          .add("weir_queue_lost", COUNT, "lost", QueueReport::getLost)
          .add(
              "weir_queue_retention_used_percent",
              GAUGE,
              "retention_used_percent",
              QueueReport::getRetentionUsedPercent)
          .add(
              "weir_queue_failing_attempts",
              COUNT,
              "failing_attempts",
              QueueReport::getFailingAttempts)
          .add(
              "weir_queue_needed_frame_bytes",
              GAUGE,
              "needed_frame_bytes",
              QueueReport::getNeededFrameBytes)
          .add("weir_queue_owner", CONSUMER, "owner", QueueReport::getOwner)
          .add("weir_queue_blocked_event", GAUGE, "blocked_event", QueueReport::getBlockedEvent)
          .add("weir_queue_failing_event", GAUGE, "failing_event", QueueReport::getFailingEvent)
          .add("weir_queue_failing", GAUGE, "failing", QueueReport::getFailing)
          .add("weir_queue_failing_device", DEVICE, "failing_device", QueueReport::getFailingDevice)
          .add("weir_queue_blocked_device", DEVICE, "blocked_device", QueueReport::getBlockedDevice)
          .add("weir_queue_parked_device", DEVICE, "parked_device", QueueReport::getParkedDevice)
          .add(
              "weir_queue_parked_attempts",
              GAUGE,
              "parked_attempts",
              QueueReport::getParkedAttempts)
          .add("weir_queue_devices", GAUGE, "devices", QueueReport::getDevices)
          .add(
              "weir_queue_device_holders",
              Series.Kind.BY_CONSUMER,
              "device_holders",
              QueueReport::getDeviceHolders)
          .add("weir_queue_trend", CHOICE, "trend", QueueReport::getTrend, Direction.values())
          .add("weir_queue_lag_per_minute", GAUGE, "lag_per_minute", QueueReport::getLagPerMinute)
          .add("weir_queue_catch_up_ms", GAUGE, "catch_up_ms", QueueReport::getCatchUpMs)
          .add(
              "weir_queue_loss_cause",
              CHOICE,
              "loss_cause",
              QueueReport::getLossCause,
              LossCause.values())
          .add(
              "weir_queue_last_move",
              CHOICE,
              "last_move",
              QueueReport::getLastMove,
              MoveCause.values())
          .add("weir_queue_wait", CHOICE, "wait", QueueReport::getWait, WaitCause.values())
          .add("weir_queue_wait_holder", CONSUMER, "wait_holder", QueueReport::getWaitHolder)
          .add("weir_queue_wait_left_ms", GAUGE, "wait_left_ms", QueueReport::getWaitLeftMs)
          .add("weir_queue_leader", Series.Kind.RARE_FLAG, "leader", QueueReport::isLeader)
          .add(
              "weir_queue_backfill",
              CHOICE,
              "backfill",
              QueueReport::getBackfill,
              BackfillProgress.Cause.values())
          .add(
              "weir_queue_backfill_files_done",
              GAUGE,
              "backfill_files_done",
              QueueReport::getBackfillFilesDone)
          .add("weir_queue_backfill_files", GAUGE, "backfill_files", QueueReport::getBackfillFiles)
          .add(
              "weir_queue_backfill_bytes_done",
              GAUGE,
              "backfill_bytes_done",
              QueueReport::getBackfillBytesDone)
          .add("weir_queue_backfill_bytes", GAUGE, "backfill_bytes", QueueReport::getBackfillBytes)
          .add("weir_queue_backfill_rows", GAUGE, "backfill_rows", QueueReport::getBackfillRows)
          .add(
              "weir_queue_backfill_may_repeat",
              Series.Kind.RARE_FLAG,
              "backfill_may_repeat",
              QueueReport::isBackfillMayRepeat)
          .add("weir_queue_fault", Series.Kind.RARE_FAULT, "fault", QueueReport::getFault);

  private static final Family<TopicReport> TOPIC_TOTALS =
      new Family<TopicReport>("topics", "group", "topic")
          .add("weir_topic_lag", GAUGE, "lag", TopicReport::getLag)
          .add("weir_topic_consumers", GAUGE, "consumers", TopicReport::getConsumers)
          .add("weir_topic_lost", GAUGE, "lost", TopicReport::getLost)
          .add("weir_topic_age_ms", GAUGE, "age_ms", TopicReport::getAgeMs)
          .add("weir_topic_trend", CHOICE, "trend", TopicReport::getTrend, Direction.values())
          .add("weir_topic_lag_per_minute", GAUGE, "lag_per_minute", TopicReport::getLagPerMinute)
          .add("weir_topic_catch_up_ms", GAUGE, "catch_up_ms", TopicReport::getCatchUpMs)
          .add("weir_topic_unattended_ms", GAUGE, "unattended_ms", TopicReport::getUnattendedMs)
          .add("weir_topic_expires_in_ms", GAUGE, "expires_in_ms", TopicReport::getExpiresInMs);

  private static final Family<ConsumerReport> CONSUMERS =
      new Family<ConsumerReport>("consumers", "group", "consumer")
          .add("weir_consumer_regions", GAUGE, "region_count", ConsumerReport::regionCount)
          .add(
              "weir_consumer_last_poll_ago_ms",
              GAUGE,
              "last_poll_ago_ms",
              ConsumerReport::getLastPollAgoMs)
          .add(
              "weir_consumer_last_poll_reason",
              CHOICE,
              "last_poll_reason",
              ConsumerReport::getLastPollReason,
              Reason.values())
          .add("weir_consumer_idle", CHOICE, "idle", ConsumerReport::getIdle, Idleness.values())
          .add("weir_consumer_live", FLAG, "live", ConsumerReport::isLive)
          .add("weir_consumer_leased", GAUGE, "leased", ConsumerReport::getLeased)
          .add("weir_consumer_suspended_ms", GAUGE, "suspended_ms", ConsumerReport::getSuspendedMs)
          .add("weir_consumer_topic", TOPICS, "topics", ConsumerReport::getTopics);

  private static final Family<GroupReport> GROUPS =
      new Family<GroupReport>("groups", "group")
          .add("weir_group_fault", FAULT, "fault", GroupReport::getFault)
          .add("weir_polls", COUNTER, "polls", GroupReport::getPolls)
          .add("weir_deliveries", COUNTER, "deliveries", GroupReport::getDeliveries)
          .add("weir_deferrals", COUNTER, "deferrals", GroupReport::getDeferrals)
          .add("weir_moves", COUNTER, "moves", GroupReport::getMoves)
          .add("weir_evictions", COUNTER, "evictions", GroupReport::getEvictions)
          .add("weir_failures", COUNTER, "failures", GroupReport::getFailures)
          .add("weir_parked", COUNTER, "parked", GroupReport::getParked)
          .add("weir_discarded", COUNTER, "discarded", GroupReport::getDiscarded)
          .add("weir_discarded_rows", COUNTER, "discarded_rows", GroupReport::getDiscardedRows)
          .add("weir_backfilled_rows", COUNTER, "backfilled_rows", GroupReport::getBackfilledRows)
          .add("weir_lost", COUNTER, "lost", GroupReport::getLost)
          .add("weir_losses", COUNTER, "losses", GroupReport::getLosses)
          .add(
              "weir_group_loss_cause",
              CHOICE,
              "loss_cause",
              GroupReport::getLossCause,
              LossCause.values())
          .add(
              "weir_group_unacknowledged_losses",
              GAUGE,
              "unacknowledged_losses",
              GroupReport::getUnacknowledgedLosses);

  private static final Family<NodeReport> NODES =
      new Family<NodeReport>("nodes")
          .add("weir_active", FLAG, "active", NodeReport::isActive)
          .add("weir_parts_off", GAUGE, "parts_off", NodeReport::partsOff)
          .add("weir_node_faults", GAUGE, "fault_count", NodeReport::faultCount)
          .add("weir_settings_fault", FAULT, "settings_fault", NodeReport::settingsFault)
          .add("weir_settings_hash", GAUGE, "settings_hash", NodeReport::settingsHash);

  private MetricTable() {}

  static List<Family<?>> families() {
    return Arrays.asList(QUEUES, TOPIC_TOTALS, CONSUMERS, GROUPS, NODES);
  }

  public static void publish(StatusReport report, Sink sink) {
    report
        .queues()
        .forEach(one -> QUEUES.publish(one, sink, one.getGroup(), one.getTopic(), one.getRegion()));
    report.topics().forEach(one -> TOPIC_TOTALS.publish(one, sink, one.getGroup(), one.getTopic()));
    report
        .consumers()
        .forEach(one -> CONSUMERS.publish(one, sink, one.getGroup(), one.getConsumer()));
    report.groups().forEach(one -> GROUPS.publish(one, sink, one.getGroup()));
    report.nodes().forEach(one -> NODES.publish(one, sink));
  }
}
