package io.weir.testbed.faults;

import io.weir.testbed.client.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Judges what has reached one group, each time that the cluster has come to rest. */
final class Checker {
  /** What can be wrong with rows. */
  enum Flaw {
    MISSING("are stored and never came"),
    FOREIGN("came, and nobody wrote them under the group's topics"),
    DEVICE_ORDER("first came after a later row of their device"),
    WAL_ORDER("first came from the WAL after a later write of their topic");

    final String words;

    Flaw(String words) {
      this.words = words;
    }
  }

  /** The rows of a device, or of a topic, that went one way. */
  private record Line(String of, String route) {}

  private final History history;
  private final Deliveries deliveries;
  private final Map<String, String> topicByDevice = new HashMap<>();
  private final Set<Row> missed = new HashSet<>();
  private final Set<Row> heldUp = new HashSet<>();
  private final Set<Row> seen = new HashSet<>();
  private final Map<Line, Integer> newest = new HashMap<>();

  Checker(History history, Group group) {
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

  /** These have not been replicated to their leader, so they may come after later ones. */
  void heldUp(Collection<Row> rows) {
    heldUp.addAll(undelivered(rows));
  }

  /** What has gone wrong since the last check, if those rows must have come by now. */
  Map<Flaw, List<Row>> check(Collection<Row> due) {
    Map<Flaw, List<Row>> flaws = new EnumMap<>(Flaw.class);
    for (Deliveries.Receipt receipt : deliveries.takeReceipts()) {
      flawOf(receipt)
          .ifPresent(
              flaw -> flaws.computeIfAbsent(flaw, any -> new ArrayList<>()).add(receipt.row()));
    }
    List<Row> owed = owed(due);
    if (!owed.isEmpty()) {
      flaws.put(Flaw.MISSING, owed);
      missed.addAll(owed);
    }
    return flaws;
  }

  /**
   * Replication is asynchronous, so only the entries of one leader have an order. The Region's
   * files keep it for each device, and the WAL across devices too. A repeat may come at any time.
   */
  private Optional<Flaw> flawOf(Deliveries.Receipt receipt) {
    Row row = receipt.row();
    String topic = topicByDevice.get(row.device());
    Optional<History.Entry> entry = history.entryOf(row);
    if (topic == null || entry.isEmpty()) {
      return Optional.of(Flaw.FOREIGN);
    }
    Optional<String> route = history.routeOf(entry.get());
    if (route.isEmpty() || missed.contains(row) || heldUp.contains(row) || !seen.add(row)) {
      return Optional.empty();
    }
    if (isLate(new Line(row.device(), route.get()), entry.get())) {
      return Optional.of(Flaw.DEVICE_ORDER);
    }
    return receipt.fromWal() && isLate(new Line(topic, route.get()), entry.get())
        ? Optional.of(Flaw.WAL_ORDER)
        : Optional.empty();
  }

  private boolean isLate(Line line, History.Entry entry) {
    return newest.merge(line, entry.number(), Math::max) > entry.number();
  }
}
