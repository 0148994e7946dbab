package io.weir.testbed.faults;

import io.weir.testbed.client.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Judges what has reached one group, each time that the cluster has come to rest. */
final class Checker {
  /** What can be wrong with rows. */
  enum Flaw {
    MISSING("are stored and never came"),
    FOREIGN("came, and nobody wrote them under the group's topics"),
    DEVICE_ORDER("first came after a later row of their device"),
    STALE("came last of their device, after a later row of it"),
    WAL_ORDER("first came from the WAL after a later write of their topic");

    final String words;

    Flaw(String words) {
      this.words = words;
    }
  }

  /** The rows of a device, or of a topic, that went one way. */
  private record Line(String of, String route) {}

  /** Two consumers whose rows are this close in time work side by side. */
  private static final long BESIDE_NANOS = Duration.ofMillis(100).toNanos();

  private final History history;
  private final Ordering ordering;
  private final Deliveries deliveries;
  private final Map<String, String> topicByDevice = new HashMap<>();
  private final Set<Row> missed = new HashSet<>();
  private final Set<Row> heldUp = new HashSet<>();
  private final Set<Row> seen = new HashSet<>();
  private final Map<Line, Deliveries.Receipt> newest = new HashMap<>();
  private final Map<Row, String> overtakings = new HashMap<>();
  private final Map<String, Deliveries.Receipt> lastOfTopic = new HashMap<>();
  private long sharedRows;
  private long judgedEnds;

  Checker(History history, Group group, Ordering ordering) {
    this.ordering = ordering;
    this.history = history;
    deliveries = group.deliveries();
    for (Topic topic : group.topics()) {
      topic.devices().forEach(device -> topicByDevice.put(device, topic.name()));
    }
  }

  /** Those of the rows that are the group's, and have not come. */
  List<Row> undelivered(Collection<Row> rows) {
    return rows.stream()
        .filter(row -> topicByDevice.containsKey(row.device()) && !deliveries.has(row))
        .toList();
  }

  /** The same without those that an earlier check has reported. */
  List<Row> owed(Collection<Row> rows) {
    return undelivered(rows).stream().filter(row -> !missed.contains(row)).toList();
  }

  /** A replica lacks these, so they may come after later ones. */
  void heldUp(Collection<Row> rows) {
    heldUp.addAll(rows);
  }

  /** What has gone wrong since the last check, if those rows must have come by now. */
  Map<Flaw, List<Row>> check(Collection<Row> due) {
    Map<Flaw, List<Row>> flaws = new EnumMap<>(Flaw.class);
    Map<String, Deliveries.Receipt> ends = new TreeMap<>();
    for (Deliveries.Receipt receipt : deliveries.takeReceipts()) {
      ends.put(receipt.row().device(), receipt);
      flawOf(receipt)
          .ifPresent(
              flaw -> flaws.computeIfAbsent(flaw, any -> new ArrayList<>()).add(receipt.row()));
    }
    List<Row> stale =
        ends.values().stream().filter(this::isStale).map(Deliveries.Receipt::row).toList();
    if (!stale.isEmpty()) {
      flaws.put(Flaw.STALE, stale);
    }
    List<Row> owed = owed(due);
    if (!owed.isEmpty()) {
      flaws.put(Flaw.MISSING, owed);
      missed.addAll(owed);
    }
    return flaws;
  }

  /** For those of the rows that were late, how they came and which row was ahead of them. */
  List<String> overtakings(List<Row> rows) {
    return rows.stream().filter(overtakings::containsKey).map(overtakings::get).toList();
  }

  /** The rows that show that consumers have shared a Region's devices. */
  long sharedRows() {
    return sharedRows;
  }

  /** How often a device has come to rest on a row that had to be its newest. */
  long judgedEnds() {
    return judgedEnds;
  }

  /**
   * Replication is asynchronous, so only the entries of one leader have an order. It holds for each
   * device, and across devices where one consumer reads the WAL. A repeat may come at any time.
   */
  private Optional<Flaw> flawOf(Deliveries.Receipt receipt) {
    Row row = receipt.row();
    String topic = topicByDevice.get(row.device());
    Optional<History.Entry> entry = history.entryOf(row);
    if (topic == null || entry.isEmpty()) {
      return Optional.of(Flaw.FOREIGN);
    }
    Optional<String> route = routeOf(row);
    if (route.isEmpty() || !seen.add(row) || !receipt.inTime()) {
      return Optional.empty();
    }
    noteSharing(topic, receipt);
    if (isLate(new Line(row.device(), route.get()), receipt)) {
      return Optional.of(Flaw.DEVICE_ORDER);
    }
    return ordering.keepsRegionsWhole()
            && receipt.fromWal()
            && isLate(new Line(topic, route.get()), receipt)
        ? Optional.of(Flaw.WAL_ORDER)
        : Optional.empty();
  }

  /** Backfill may repeat an old file and none after it, so only the WAL's rows are judged. */
  private boolean isStale(Deliveries.Receipt last) {
    Row row = last.row();
    Optional<String> route = routeOf(row);
    if (route.isEmpty() || !last.inTime() || !last.fromWal()) {
      return false;
    }
    judgedEnds++;
    return isLate(new Line(row.device(), route.get()), last);
  }

  /** None for a row that has no place in an order. */
  private Optional<String> routeOf(Row row) {
    return missed.contains(row) || heldUp.contains(row)
        ? Optional.empty()
        : history.entryOf(row).flatMap(history::routeOf);
  }

  private void noteSharing(String topic, Deliveries.Receipt receipt) {
    Deliveries.Receipt other = lastOfTopic.get(topic);
    if (other == null
        || other.consumer().equals(receipt.consumer())
        || receipt.nanos() - other.nanos() > BESIDE_NANOS) {
      lastOfTopic.put(topic, receipt);
    } else {
      sharedRows++;
    }
  }

  private boolean isLate(Line line, Deliveries.Receipt receipt) {
    Deliveries.Receipt ahead = newest.get(line);
    if (ahead != null && numberOf(ahead) > numberOf(receipt)) {
      overtakings.put(receipt.row(), receipt.words() + ", after " + ahead.words());
      return true;
    }
    newest.put(line, receipt);
    return false;
  }

  private int numberOf(Deliveries.Receipt receipt) {
    return history.entryOf(receipt.row()).orElseThrow().number();
  }
}
