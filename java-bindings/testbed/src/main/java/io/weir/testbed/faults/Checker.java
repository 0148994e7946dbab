package io.weir.testbed.faults;

import io.weir.testbed.client.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compares the history with the database, each time that the cluster has come to rest. */
final class Checker {
  /**
   * One Region at rest. Each of its rows is an entry of its own.
   *
   * @param stored the rows that a query returns
   * @param lost the entries that Weir has counted as lost since the run began
   * @param repeating whether rows that had come went on coming for the whole patience
   * @param statusOk whether {@code status --check} passes for the topic on every node
   */
  record Rest(String device, Set<Row> stored, long lost, boolean repeating, boolean statusOk) {}

  private final History history;
  private final Set<Row> counted = new HashSet<>();
  private final Map<String, Long> lostBefore = new HashMap<>();

  Checker(History history) {
    this.history = history;
  }

  /** The stored rows that have neither come nor been counted at an earlier rest. */
  List<Row> owed(Set<Row> stored) {
    return stored.stream()
        .filter(row -> !history.isDelivered(row) && !counted.contains(row))
        .sorted(Comparator.comparingLong(Row::time))
        .toList();
  }

  /** The losses since the last rest. Older ones are spent, so that they excuse no later row. */
  private long newlyLost(String device, long lost) {
    return lost - lostBefore.getOrDefault(device, 0L);
  }

  /** What is wrong, in a sentence each. */
  List<String> check(Rest rest) {
    List<String> wrong = new ArrayList<>();
    List<Row> owed = owed(rest.stored);
    long lost = newlyLost(rest.device, rest.lost);
    lostBefore.put(rest.device, rest.lost);
    if (owed.size() <= lost) {
      counted.addAll(owed);
    } else {
      wrong.add(
          "%s: %d stored rows never came, at times %d to %d, and %d are counted as lost"
              .formatted(
                  rest.device,
                  owed.size(),
                  owed.get(0).time(),
                  owed.get(owed.size() - 1).time(),
                  lost));
      if (rest.statusOk) {
        wrong.add(rest.device + ": status was OK while rows were stuck");
      }
    }
    if (rest.repeating) {
      wrong.add(rest.device + ": committed rows come again without end");
    }
    firstOutOfOrder(rest.device).ifPresent(wrong::add);
    return wrong;
  }

  /** Rows that never came, and that were counted. */
  long countedRows() {
    return counted.stream().filter(row -> !history.isDelivered(row)).count();
  }

  /**
   * Replication is asynchronous, so only the rows of one leader have an order. One that was counted
   * as lost has given up its place, and may yet come from a replica that still has it.
   */
  private Optional<String> firstOutOfOrder(String device) {
    Set<Row> seen = new HashSet<>(counted);
    Map<String, Long> newestByLeader = new HashMap<>();
    for (History.Receipt receipt : history.receipts()) {
      Row row = receipt.row();
      Optional<String> leader = history.leaderOf(row);
      if (row.device().equals(device) && leader.isPresent() && seen.add(row)) {
        long newest = newestByLeader.merge(leader.get(), row.time(), Math::max);
        if (newest > row.time()) {
          return Optional.of(
              "%s: the row at %d first came after that at %d"
                  .formatted(device, row.time(), newest));
        }
      }
    }
    return Optional.empty();
  }
}
