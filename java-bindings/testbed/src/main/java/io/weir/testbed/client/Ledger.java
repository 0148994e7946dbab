package io.weir.testbed.client;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The rows that were written against the rows that consumers have read and committed. */
public final class Ledger {
  /** Counts the rows that come after an event with a later row of their source. */
  private static final class Order {
    private final Map<String, Long> newest = new HashMap<>();
    private long late;

    void enter(List<Row> event, Function<Row, String> source) {
      late +=
          event.stream()
              .filter(row -> row.time() < newest.getOrDefault(source.apply(row), 0L))
              .count();
      event.forEach(row -> newest.merge(source.apply(row), row.time(), Math::max));
    }
  }

  private final Set<Row> missing = new HashSet<>();
  private final Set<Row> expected = new HashSet<>();
  private final Set<Row> allowed = new HashSet<>();
  private final Set<Row> received = new HashSet<>();
  private final Map<String, Set<String>> consumersByDevice = new HashMap<>();
  private final Map<String, Set<String>> regionsByConsumer = new HashMap<>();
  private final Order byDevice = new Order();
  private final Order byRegion = new Order();
  private long repeated;

  /** A row may be received before its writer has been answered and expects it. */
  public synchronized void expect(Collection<Row> rows) {
    expected.addAll(rows);
    rows.stream().filter(row -> !received.contains(row)).forEach(missing::add);
  }

  /** The rows of a call that was not acknowledged may come, and need not. */
  public synchronized void enter(Load.Call call) {
    if (call.acknowledged()) {
      expect(call.rows());
    } else {
      allowed.addAll(call.rows());
    }
  }

  /** Enters one event. Its Region is empty where the host names none. */
  public synchronized void receive(String consumer, String region, List<Row> rows) {
    List<Row> fresh = new ArrayList<>();
    for (Row row : rows) {
      missing.remove(row);
      if (received.add(row)) {
        fresh.add(row);
      } else {
        repeated++;
      }
      consumersByDevice.computeIfAbsent(row.device(), key -> new HashSet<>()).add(consumer);
    }
    byDevice.enter(fresh, Row::device);
    byRegion.enter(fresh, row -> region);
    if (!rows.isEmpty()) {
      regionsByConsumer.computeIfAbsent(consumer, key -> new HashSet<>()).add(region);
    }
  }

  public synchronized long written() {
    return expected.size();
  }

  public synchronized Set<Row> writtenRows() {
    return new HashSet<>(expected);
  }

  public synchronized long missing() {
    return missing.size();
  }

  public synchronized Set<Row> missingRows() {
    return Set.copyOf(missing);
  }

  public synchronized long repeated() {
    return repeated;
  }

  /** Rows that first came after an event with a later row of their device. */
  public synchronized long outOfOrder() {
    return byDevice.late;
  }

  /** The same for a later row of their Region, which only {@code ordering=owner} rules out. */
  public synchronized long outOfRegionOrder() {
    return byRegion.late;
  }

  /** Rows that arrived although the topic does not cover them, or arrived changed. */
  public synchronized long foreign() {
    return received.stream()
        .filter(row -> !expected.contains(row) && !allowed.contains(row))
        .count();
  }

  /** Devices whose rows reached more than one consumer. */
  public synchronized long scatteredDevices() {
    return consumersByDevice.values().stream().filter(readers -> readers.size() > 1).count();
  }

  /** Regions whose rows reached more than one consumer. */
  public synchronized long scatteredRegions() {
    return regionsByConsumer.values().stream()
        .flatMap(Set::stream)
        .collect(Collectors.groupingBy(region -> region, Collectors.counting()))
        .values()
        .stream()
        .filter(readers -> readers > 1)
        .count();
  }

  /** For each consumer that has received rows, their Regions, where the host names them. */
  public synchronized Map<String, Set<String>> regionsByConsumer() {
    Map<String, Set<String>> copy = new HashMap<>();
    regionsByConsumer.forEach((consumer, regions) -> copy.put(consumer, Set.copyOf(regions)));
    return copy;
  }

  /** Stops expecting the rows that are missing now. */
  public synchronized void writeOffMissing() {
    expected.removeAll(missing);
    missing.clear();
  }

  /** Starts the record of who received what anew. */
  public synchronized void forgetReaders() {
    consumersByDevice.clear();
    regionsByConsumer.clear();
  }
}
