package io.weir.testbed.faults;

import io.weir.testbed.client.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Compares what was delivered with the database, each time that the cluster has come to rest. */
final class Checker {
  /**
   * One topic at rest.
   *
   * @param stored its rows that the Region's leader holds
   * @param lost the entries that Weir has counted as lost since the run began
   * @param repeating whether rows that had come went on coming for the whole patience
   * @param statusOk whether {@code status --check} passes for the topic on every node
   */
  record Rest(
      Topic topic, List<Row> stored, long lost, boolean repeating, BooleanSupplier statusOk) {}

  private final History history;
  private final Set<Row> counted = new HashSet<>();
  private final Set<Row> silent = new HashSet<>();
  private final Map<Topic, Long> lostBefore = new HashMap<>();

  Checker(History history) {
    this.history = history;
  }

  /** The stored rows that have neither come nor been given up at an earlier rest. */
  List<Row> owed(Collection<Row> stored) {
    return stored.stream()
        .filter(row -> !history.isDelivered(row) && !isGivenUp(row))
        .sorted(Comparator.comparingLong(Row::time))
        .toList();
  }

  /**
   * Whether Weir's count covers all that is owed. It counts whole entries, so it excuses none of
   * which a part has come. Losses from before the last rest are spent.
   */
  boolean isAccountedFor(Topic topic, List<Row> stored, long lost) {
    Set<History.Entry> owed = entries(owed(stored));
    return owed.size() <= newlyLost(topic, lost) && torn(topic, owed).isEmpty();
  }

  /** What is wrong, in a sentence each. */
  List<String> check(Rest rest) {
    List<String> wrong = new ArrayList<>();
    List<Row> owed = owed(rest.stored);
    if (isAccountedFor(rest.topic, rest.stored, rest.lost)) {
      counted.addAll(owed);
    } else {
      silent.addAll(owed);
      wrong.add(describe(owed, rest));
      if (rest.statusOk.getAsBoolean()) {
        wrong.add("status was OK while rows were stuck");
      }
    }
    lostBefore.put(rest.topic, rest.lost);
    if (rest.repeating) {
      wrong.add("committed rows come again without end");
    }
    firstStrayOrOutOfOrder(rest.topic).ifPresent(wrong::add);
    return wrong.stream().map(line -> rest.topic.name() + ": " + line).toList();
  }

  /** Rows that never came, and that were counted. */
  long countedRows() {
    return counted.stream().filter(row -> !history.isDelivered(row)).count();
  }

  /** Rows that never came, and that no count covers. */
  long silentRows() {
    return silent.stream().filter(row -> !history.isDelivered(row)).count();
  }

  private boolean isGivenUp(Row row) {
    return counted.contains(row) || silent.contains(row);
  }

  private long newlyLost(Topic topic, long lost) {
    return lost - lostBefore.getOrDefault(topic, 0L);
  }

  private String describe(List<Row> owed, Rest rest) {
    Set<History.Entry> entries = entries(owed);
    return ("%d stored rows never came, from %s at %d on; they are of %d entries, of which %d came"
            + " in part and %d were not acknowledged, and %d are counted as lost")
        .formatted(
            owed.size(),
            owed.get(0).device(),
            owed.get(0).time(),
            entries.size(),
            torn(rest.topic, entries).size(),
            entries.stream().filter(entry -> !entry.acknowledged()).count(),
            newlyLost(rest.topic, rest.lost));
  }

  private Set<History.Entry> entries(List<Row> stored) {
    return stored.stream()
        .map(
            row ->
                history
                    .entryOf(row)
                    .orElseThrow(() -> new IllegalStateException("nobody wrote " + row)))
        .collect(Collectors.toSet());
  }

  /** Those of the entries from which a consumer has committed a row of that topic. */
  private Set<History.Entry> torn(Topic topic, Set<History.Entry> entries) {
    return entries.isEmpty()
        ? entries
        : history.receipts(topic.devices()).stream()
            .map(History.Receipt::row)
            .filter(history::isDelivered)
            .flatMap(row -> history.entryOf(row).stream())
            .filter(entries::contains)
            .collect(Collectors.toSet());
  }

  /**
   * Replication is asynchronous, so only the entries of one leader have an order. A row that was
   * given up has lost its place, and may yet come from a replica that still has it.
   */
  private Optional<String> firstStrayOrOutOfOrder(Topic topic) {
    Set<Row> seen = new HashSet<>();
    Map<String, Integer> newestByRoute = new HashMap<>();
    for (History.Receipt receipt : history.receipts(topic.devices())) {
      Row row = receipt.row();
      Optional<History.Entry> entry = history.entryOf(row);
      if (entry.isEmpty()) {
        return Optional.of(place(row) + " came as nobody wrote it");
      }
      Optional<String> route = history.routeOf(entry.get());
      int number = entry.get().number();
      if (route.isPresent()
          && !isGivenUp(row)
          && seen.add(row)
          && newestByRoute.merge(route.get(), number, Math::max) > number) {
        return Optional.of(place(row) + " first came after a later one");
      }
    }
    return Optional.empty();
  }

  private static String place(Row row) {
    return "the row of " + row.device() + " at " + row.time();
  }
}
