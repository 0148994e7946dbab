package io.weir.testbed.client;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The rows in the order in which the consumers of a group came to work on them. Each device must
 * have been written by rising time.
 */
public final class Journal {
  private record Turn(Row row, String consumer, long nanos, boolean done) {}

  private final List<Turn> turns = new ArrayList<>();

  public synchronized void done(String consumer, Row row) {
    turns.add(new Turn(row, consumer, System.nanoTime(), true));
  }

  /** These had their turn, but the listener failed on the first. */
  public synchronized void failed(String consumer, List<Row> rows) {
    rows.forEach(row -> turns.add(new Turn(row, consumer, System.nanoTime(), false)));
  }

  /** The rows whose first turn came after that of a later row of their device. */
  public synchronized long outOfOrder() {
    Map<String, Long> newest = new HashMap<>();
    long late = 0;
    for (Turn turn : firsts(turns)) {
      if (newest.merge(turn.row.device(), turn.row.time(), Math::max) > turn.row.time()) {
        late++;
      }
    }
    return late;
  }

  /** The devices whose last done row is not the newest of those written. */
  public synchronized long staleDevices(Collection<Row> written) {
    Map<String, Row> last = new HashMap<>();
    doneTurns().forEach(turn -> last.put(turn.row.device(), turn.row));
    return byDevice(written).entrySet().stream()
        .filter(
            own -> !own.getValue().get(own.getValue().size() - 1).equals(last.get(own.getKey())))
        .count();
  }

  /** The devices whose rows were never all done in order, whatever else was done in between. */
  public synchronized long devicesWithoutPass(Collection<Row> written) {
    Map<String, List<Row>> wanted = byDevice(written);
    Map<String, Integer> passed = new HashMap<>();
    for (Turn turn : doneTurns()) {
      String device = turn.row.device();
      List<Row> own = wanted.getOrDefault(device, List.of());
      int next = passed.getOrDefault(device, 0);
      if (next < own.size() && own.get(next).equals(turn.row)) {
        passed.put(device, next + 1);
      }
    }
    return wanted.entrySet().stream()
        .filter(own -> passed.getOrDefault(own.getKey(), 0) < own.getValue().size())
        .count();
  }

  /** How many rows each consumer has done, if any. */
  public synchronized Map<String, Long> shares() {
    return doneTurns().stream().collect(groupingBy(Turn::consumer, TreeMap::new, counting()));
  }

  /** The longest time between two new rows of one device. */
  public synchronized Duration longestGap() {
    Map<String, Long> last = new HashMap<>();
    long longest = 0;
    for (Turn turn : firsts(doneTurns())) {
      Long before = last.put(turn.row.device(), turn.nanos);
      longest = Math.max(longest, before == null ? 0 : turn.nanos - before);
    }
    return Duration.ofNanos(longest);
  }

  /** The time from then until the last row was done. */
  public synchronized Duration since(long startNanos) {
    return Duration.ofNanos(
        turns.stream()
            .filter(Turn::done)
            .mapToLong(turn -> turn.nanos - startNanos)
            .max()
            .orElse(0));
  }

  private List<Turn> doneTurns() {
    return turns.stream().filter(Turn::done).toList();
  }

  private static List<Turn> firsts(List<Turn> some) {
    Set<Row> seen = new HashSet<>();
    return some.stream().filter(turn -> seen.add(turn.row)).toList();
  }

  private static Map<String, List<Row>> byDevice(Collection<Row> rows) {
    return rows.stream()
        .sorted(Comparator.comparingLong(Row::time))
        .collect(groupingBy(Row::device));
  }
}
