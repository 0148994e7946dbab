package io.weir.iotdb.cli;

import static io.weir.iotdb.cli.Cells.count;
import static io.weir.iotdb.cli.Cells.name;

import io.weir.Health;
import io.weir.iotdb.ops.report.ConsumerReport;
import io.weir.iotdb.ops.report.GroupReport;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.ops.report.TopicReport;
import io.weir.iotdb.weave.PartReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code status --check} makes of a report, in the manner of a monitoring plugin. */
final class Verdict {
  private static final String[] WORD_BY_EXIT_CODE = {"OK", "WARNING", "CRITICAL"};

  /** A younger lag may only be waiting for the client to commit by itself. */
  private static final long AUTO_COMMIT_MS = 15_000;

  private final List<String> critical = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final int queueCount;

  Verdict(StatusReport report, long maxLag, long maxAgeMs) {
    queueCount = report.queues().size();
    report.host().ifPresent(this::judge);
    NodeProblems nodes = new NodeProblems(report);
    critical.addAll(nodes.critical);
    warnings.addAll(nodes.warnings);
    for (GroupReport group : report.groups()) {
      if (group.getFault() != null) {
        critical.add(StatusText.fault(group));
      }
      Long unseen = group.getUnacknowledgedLosses();
      if (unseen == null ? group.getLossCause() != null : unseen > 0) {
        critical.add(
            "Group "
                + name(group.getGroup())
                + ": entries are lost, at least "
                + group.getLost()
                + (group.getLossCause() == null ? "" : "; the last to " + group.getLossCause()));
      }
    }
    for (ConsumerReport consumer : report.consumers()) {
      if (consumer.getSuspendedMs() != null) {
        warnings.add(
            "Group "
                + name(consumer.getGroup())
                + ", consumer "
                + name(consumer.getConsumer())
                + ": it let a lease end without a commit, and its peers have its Regions");
      }
    }
    // A topic's total is unknown while one Region's lag is, but the rest may be too much already.
    Map<String, Long> knownLag = new HashMap<>();
    Map<String, Long> knownAge = new HashMap<>();
    for (QueueReport queue : report.queues()) {
      String topic = place(queue.getGroup(), queue.getTopic());
      if (queue.health() == Health.BLOCKED
          || queue.health() == Health.STALLED
          || queue.getFault() != null) {
        String note = StatusText.note(queue);
        critical.add(
            topic
                + ", "
                + name(queue.getRegion())
                + ": "
                + queue.getStatus()
                + (note.isEmpty() ? "" : "; " + note));
      } else if (StatusText.isNearRetention(queue)) {
        warnings.add(topic + ", " + name(queue.getRegion()) + ": " + StatusText.note(queue));
      }
      if (queue.getAgeMs() != null) {
        knownAge.merge(topic, queue.getAgeMs(), Math::max);
      }
      if (queue.health() != Health.INACTIVE && queue.getLag() != null) {
        knownLag.merge(topic, queue.getLag(), Long::sum);
      }
    }
    for (TopicReport topic : report.topics()) {
      String place = place(topic.getGroup(), topic.getTopic());
      if (topic.getLag() == null) {
        warnings.add(place + ": its lag is unknown");
      }
      if (knownAge.getOrDefault(place, 0L) > maxAgeMs) {
        warnings.add(
            place
                + ": its oldest uncommitted entry is "
                + Cells.duration(knownAge.get(place))
                + " old");
      }
      if ("falling_behind".equals(topic.getTrend())
          && knownAge.getOrDefault(place, Long.MAX_VALUE) > AUTO_COMMIT_MS) {
        warnings.add(
            place + ": " + StatusText.trend(topic.getTrend(), topic.getLagPerMinute(), null));
      }
      if (topic.getParked() > 0) {
        warnings.add(place + ": " + count(topic.getParked(), "parked event"));
      }
      if (knownLag.getOrDefault(place, 0L) > maxLag) {
        warnings.add(place + ": lag " + knownLag.get(place) + " is above " + maxLag);
      }
    }
  }

  /** Weir cannot vouch for topics that it does not see. */
  private void judge(HostReport host) {
    if (!host.isActive()) {
      critical.add("Weir is not active in " + host.title() + "; `status` says why");
    } else {
      host.unservedBrokers()
          .forEach(
              broker ->
                  warnings.add("Weir does not serve " + broker + " topics; `status` says why"));
      if (host.names(PartReport.State.OFF).contains(HostReport.LOSSES)) {
        warnings.add("Weir does not count the losses of consensus topics; `status` says why");
      }
    }
  }

  static String place(String group, String topic) {
    return "Group " + name(group) + ", topic " + name(topic);
  }

  int exitCode() {
    if (!critical.isEmpty()) {
      return 2;
    }
    return warnings.isEmpty() ? 0 : 1;
  }

  /** A summary, then one line for each problem. */
  @Override
  public String toString() {
    List<String> lines = new ArrayList<>(critical);
    lines.addAll(warnings);
    lines.add(
        0,
        WORD_BY_EXIT_CODE[exitCode()]
            + ": "
            + count(lines.size(), "problem")
            + " in "
            + count(queueCount, "queue"));
    return String.join("\n", lines);
  }
}
