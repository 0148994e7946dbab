package io.weir.iotdb.cli;

import static io.weir.iotdb.cli.Cells.bytes;
import static io.weir.iotdb.cli.Cells.duration;
import static io.weir.iotdb.cli.Cells.name;
import static java.util.stream.Collectors.joining;

import io.weir.iotdb.losses.Loss;
import io.weir.iotdb.ops.report.ConsumerReport;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.GroupReport;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.ops.report.TopicReport;
import io.weir.iotdb.support.Log;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A status report for people. */
final class StatusText {
  private static final int REGIONS_NAMED = 3;

  private StatusText() {}

  static String noMatch(StatusReport report) {
    return "Nothing " + place(report) + " matches the filters. Letter case counts.";
  }

  private static String place(StatusReport report) {
    return report.isOfCluster() ? "on the nodes that answered" : "on this DataNode";
  }

  static String of(StatusReport report, Filter filter) {
    List<String> parts = new ArrayList<>();
    String host = report.host().map(HostText::brief).orElse("");
    if (report.groups().isEmpty()) {
      parts.add(
          filter.admitsAll()
              ? (host + "\nWeir serves no group " + place(report) + ".").trim()
              : noMatch(report));
    } else {
      Collections.addAll(
          parts,
          queues(report.queues()),
          topics(report.topics()),
          consumers(report.consumers()),
          groups(report.groups()),
          losses(report.losses()),
          filter.admitsAll() ? host : "");
    }
    report.groups().stream()
        .filter(group -> group.getFault() != null)
        .map(StatusText::fault)
        .forEach(parts::add);
    NodeProblems nodes = new NodeProblems(report);
    parts.add(
        Stream.of(nodes.critical, nodes.warnings, nodes.notes)
            .flatMap(List::stream)
            .collect(joining("\n")));
    return parts.stream().filter(part -> !part.isEmpty()).collect(joining("\n\n"));
  }

  static String queues(List<QueueReport> queues) {
    boolean ofCluster = queues.stream().anyMatch(queue -> queue.getNode() != null);
    return new Table<>(queues)
        .left("GROUP", queue -> name(queue.getGroup()))
        .left("TOPIC", queue -> name(queue.getTopic()))
        .left("REGION", queue -> name(queue.getRegion()))
        .left("NODE", queue -> ofCluster ? queue.getNode() : "")
        .left("OWNER", queue -> name(queue.getOwner()))
        .right("LAG", queue -> lag(queue.getLag()))
        .right("IN-FLIGHT", QueueReport::getInFlight)
        .right("BYTES", queue -> bytes(queue.getBytes()))
        .right("AGE", queue -> duration(queue.getAgeMs()))
        .right(
            "RETENTION",
            queue ->
                queue.getRetentionUsedPercent() == null
                    ? ""
                    : queue.getRetentionUsedPercent() + "%")
        .right("LOST", QueueReport::getLost)
        .left("STATUS", QueueReport::getStatus)
        .left(
            "TREND",
            queue -> trend(queue.getTrend(), queue.getLagPerMinute(), queue.getCatchUpMs()))
        .left("LAST-MOVE", QueueReport::getLastMove)
        .right("DEVICES", queue -> Objects.toString(queue.getDevices(), ""))
        .left("HELD-BY", DeviceText::holders)
        .left("NOTE", StatusText::note)
        .toString();
  }

  private static String topics(List<TopicReport> topics) {
    return new Table<>(topics)
        .left("GROUP", topic -> name(topic.getGroup()))
        .left("TOPIC", topic -> name(topic.getTopic()))
        .right("REGIONS", TopicReport::getRegions)
        .right("CONSUMERS", TopicReport::getConsumers)
        .right("LAG", topic -> lag(topic.getLag()))
        .right("BYTES", topic -> bytes(topic.getBytes()))
        .right("AGE", topic -> duration(topic.getAgeMs()))
        .right("PARKED", TopicReport::getParked)
        .right("LOST", TopicReport::getLost)
        .left("WORST", TopicReport::getStatus)
        .left(
            "TREND",
            topic -> trend(topic.getTrend(), topic.getLagPerMinute(), topic.getCatchUpMs()))
        .right("UNATTENDED", topic -> Objects.toString(duration(topic.getUnattendedMs()), ""))
        .right(
            "EXPIRES-IN",
            topic ->
                topic.getUnattendedMs() == null
                    ? ""
                    : Objects.toString(duration(topic.getExpiresInMs()), "never"))
        .toString();
  }

  private static String consumers(List<ConsumerReport> consumers) {
    return new Table<>(consumers)
        .left("GROUP", consumer -> name(consumer.getGroup()))
        .left("CONSUMER", consumer -> name(consumer.getConsumer()))
        .left("STATE", StatusText::state)
        .right("REGIONS", ConsumerReport::regionCount)
        .right("DEVICES", consumer -> unlessZero(consumer.getDevices()))
        .right("LAG", consumer -> lag(consumer.getLag()))
        .right(
            "LAST-POLL",
            consumer ->
                consumer.getLastPollAgoMs() == null
                    ? null
                    : duration(consumer.getLastPollAgoMs()) + " ago")
        .left("ENDED-BY", ConsumerReport::getLastPollReason)
        .left("IDLE", consumer -> Objects.toString(consumer.getIdle(), ""))
        .left("TOPICS AND OWN REGIONS", StatusText::holdings)
        .toString();
  }

  private static String groups(List<GroupReport> groups) {
    return new Table<>(groups)
        .left("GROUP", group -> name(group.getGroup()))
        .right("POLLS", GroupReport::getPolls)
        .right("DELIVERIES", GroupReport::getDeliveries)
        .right("DEFERRALS", GroupReport::getDeferrals)
        .right("MOVES", GroupReport::getMoves)
        .right("EVICTIONS", GroupReport::getEvictions)
        .right("FAILURES", GroupReport::getFailures)
        .right("PARKS", GroupReport::getParked)
        .right("DISCARDS", GroupReport::getDiscarded)
        .right("DISCARDED-ROWS", group -> unlessZero(group.getDiscardedRows()))
        .right("BACKFILLED-ROWS", group -> unlessZero(group.getBackfilledRows()))
        .right("LOST", GroupReport::getLost)
        .toString();
  }

  private static Object unlessZero(Long count) {
    return Objects.equals(count, 0L) ? "" : count;
  }

  private static String losses(List<Loss> losses) {
    return new Table<>(losses)
        .left("GROUP", loss -> name(loss.group()))
        .left("TOPIC", loss -> name(loss.topic()))
        .left("REGION", loss -> name(loss.region()))
        .right("LOST", Loss::entries)
        .right("TIMES", Loss::times)
        .right("UNACKNOWLEDGED", Loss::unacknowledged)
        .left("LAST-CAUSE", Loss::cause)
        .left(
            "LAST-AT",
            loss -> Instant.ofEpochMilli(loss.lastAtMs()).truncatedTo(ChronoUnit.SECONDS))
        .toString();
  }

  static String state(ConsumerReport consumer) {
    if (consumer.getSuspendedMs() != null) {
      return "suspended for " + duration(consumer.getSuspendedMs());
    }
    if (consumer.isLive()) {
      return "live";
    }
    return consumer.getRegions().isEmpty() ? "evicted" : "awaited";
  }

  private static String waitOf(QueueReport queue) {
    String holder = queue.getWaitHolder() == null ? "its last owner" : name(queue.getWaitHolder());
    String left =
        queue.getWaitLeftMs() == null
            ? ""
            : ", at most " + duration(queue.getWaitLeftMs()) + " more";
    switch (queue.getWait()) {
      case "handover":
        return "waits for the events that " + holder + " holds" + left;
      case "rejoin":
        return "waits for " + holder + " to come back" + left;
      default:
        return "waits for consumers to join" + left;
    }
  }

  private static String holdings(ConsumerReport consumer) {
    Map<String, List<String>> regions = consumer.getRegions();
    List<String> parts = new ArrayList<>();
    for (String topic : consumer.getTopics()) {
      parts.add(name(topic) + (regions.containsKey(topic) ? ": " + some(regions.get(topic)) : ""));
    }
    return parts.isEmpty() ? null : String.join("; ", parts);
  }

  private static String some(List<String> regions) {
    return Cells.some(
        regions.stream().map(Cells::name).collect(Collectors.toList()), REGIONS_NAMED);
  }

  static String trend(String direction, Long perMinute, Long catchUpMs) {
    if (direction == null || perMinute == null) {
      return "";
    }
    if (direction.equals("falling_behind")) {
      return "falling behind, " + rate(perMinute);
    }
    return catchUpMs == null || catchUpMs == 0
        ? "steady"
        : rate(perMinute) + ", done in " + duration(catchUpMs);
  }

  private static String rate(long perMinute) {
    return String.format(
        Locale.ROOT, Math.abs(perMinute) < 600 ? "%+.1f/s" : "%+.0f/s", perMinute / 60.0);
  }

  static String lag(Long entries) {
    return entries == null ? "unknown" : entries.toString();
  }

  static String note(QueueReport queue) {
    List<String> notes = new ArrayList<>();
    if (queue.getWait() != null) {
      notes.add(waitOf(queue));
    }
    notes.addAll(DeviceText.stuck(queue));
    if (queue.getFault() != null) {
      notes.add("IoTDB fails with " + Log.quote(queue.getFault()));
    }
    if (queue.getLossCause() != null) {
      notes.add("lost to " + queue.getLossCause());
    }
    if (queue.getBackfill() != null) {
      notes.add(backfill(queue));
    }
    return String.join("; ", notes);
  }

  /** A node adds and drops its series one by one, so a view of the cluster may lack a figure. */
  private static String backfill(QueueReport queue) {
    return String.format(
        "backfill (%s): %s of %s files, %s of %s, %s rows so far%s",
        queue.getBackfill(),
        orDash(queue.getBackfillFilesDone()),
        orDash(queue.getBackfillFiles()),
        orDash(bytes(queue.getBackfillBytesDone())),
        orDash(bytes(queue.getBackfillBytes())),
        orDash(queue.getBackfillRows()),
        queue.isBackfillMayRepeat() ? ", which may be repeats" : "");
  }

  private static String orDash(Object figure) {
    return Objects.toString(figure, "-");
  }

  static String fault(GroupReport group) {
    return "Group " + name(group.getGroup()) + ": " + group.getFault();
  }
}
