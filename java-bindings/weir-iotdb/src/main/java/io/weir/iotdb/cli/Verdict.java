package io.weir.iotdb.cli;

import static io.weir.iotdb.cli.Cells.count;
import static io.weir.iotdb.cli.Cells.name;

import io.weir.Health;
import io.weir.iotdb.ops.report.ConsumerReport;
import io.weir.iotdb.ops.report.GroupReport;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.ops.report.ParkedReport;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.ops.report.TopicReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code status --check} makes of a report, in the manner of a monitoring plugin. */
final class Verdict {
  private static final String[] WORD_BY_EXIT_CODE = {"OK", "WARNING", "CRITICAL"};

  /** A younger lag may only be waiting for the client to commit by itself. */
  private static final long AUTO_COMMIT_MS = 15_000;

  /** Stock IoTDB drops an event after as many. */
  private static final long CRITICAL_ATTEMPTS = 10;

  private final List<String> critical = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> notes;
  private final int queueCount;

  Verdict(StatusReport report, Limits limits) {
    queueCount = report.queues().size();
    report.host().ifPresent(this::judge);
    NodeProblems nodes = new NodeProblems(report);
    critical.addAll(nodes.critical);
    warnings.addAll(nodes.warnings);
    notes = nodes.notes;
    for (GroupReport group : report.groups()) {
      if (group.getFault() != null) {
        critical.add(StatusText.fault(group));
      }
      if (group.getUnacknowledgedLosses() > 0) {
        critical.add(
            "Group "
                + name(group.getGroup())
                + ": entries are lost, at least "
                + group.getLost()
                + rowsOf(group)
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
      long attempts = queue.getFailingAttempts();
      boolean needsLook = attempts >= ParkedReport.LASTING_ATTEMPTS || queue.getParked() > 0;
      if (queue.health() == Health.BLOCKED
          || queue.health() == Health.STALLED
          || queue.getFault() != null
          || attempts >= CRITICAL_ATTEMPTS) {
        String note = StatusText.note(queue);
        critical.add(place(queue) + ": " + queue.getStatus() + (note.isEmpty() ? "" : "; " + note));
      } else if (needsLook || queue.getBackfill() != null) {
        (needsLook ? warnings : notes).add(place(queue) + ": " + StatusText.note(queue));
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
      if (knownAge.getOrDefault(place, 0L) > limits.ageMs) {
        warnings.add(
            place
                + ": its oldest uncommitted entry is "
                + Cells.duration(knownAge.get(place))
                + " old");
      }
      if (topic.getUnattendedMs() != null) {
        (isForgotten(topic, knownLag.getOrDefault(place, 0L), limits) ? warnings : notes)
            .add(place + ": " + unattended(topic));
      } else if ("falling_behind".equals(topic.getTrend())
          && knownAge.getOrDefault(place, Long.MAX_VALUE) > AUTO_COMMIT_MS) {
        warnings.add(
            place + ": " + StatusText.trend(topic.getTrend(), topic.getLagPerMinute(), null));
      }
      if (knownLag.getOrDefault(place, 0L) > limits.lag) {
        warnings.add(place + ": lag " + knownLag.get(place) + " is above " + limits.lag);
      }
    }
  }

  /** Even without a backlog, the end of a subscription would cost the rows that come after it. */
  private static boolean isForgotten(TopicReport topic, long lag, Limits limits) {
    boolean isHalfExpired =
        topic.getExpiresInMs() != null && topic.getExpiresInMs() <= topic.getUnattendedMs();
    return isHalfExpired || (lag > 0 && topic.getUnattendedMs() > limits.unattendedMs);
  }

  private static String unattended(TopicReport topic) {
    return "it has had no consumer for "
        + Cells.duration(topic.getUnattendedMs())
        + ", its lag is "
        + StatusText.lag(topic.getLag())
        + (topic.getExpiresInMs() == null
            ? ", and it never expires"
            : ", and it expires in " + Cells.duration(topic.getExpiresInMs()));
  }

  /** Weir cannot vouch for topics that it does not see. */
  private void judge(HostReport host) {
    if (!host.isActive()) {
      critical.add("Weir is not active in " + host.title() + "; `status` says why");
    } else if (host.isSwitchedOff()) {
      critical.add(HostText.SWITCHED_OFF);
    } else {
      warnings.addAll(HostText.missed(host));
    }
  }

  private static String rowsOf(GroupReport group) {
    Long rows = group.getDiscardedRows();
    return " (an entry is a write of any number of rows"
        + (rows == null || rows == 0 ? ")" : "; discards gave up " + count(rows, "row") + ")");
  }

  static String place(QueueReport queue) {
    return place(queue.getGroup(), queue.getTopic()) + ", " + name(queue.getRegion());
  }

  private static String place(String group, String topic) {
    return "Group " + name(group) + ", topic " + name(topic);
  }

  int exitCode() {
    if (!critical.isEmpty()) {
      return 2;
    }
    return warnings.isEmpty() ? 0 : 1;
  }

  /** A summary, then one line for each problem and each note. */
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
    lines.addAll(notes);
    return String.join("\n", lines);
  }
}
