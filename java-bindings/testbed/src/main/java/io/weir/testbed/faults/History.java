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

/** What was written and delivered in a run. Each device belongs to one topic. */
final class History {
  /** One row in a consumer's hands, by the clock that all processes of a machine share. */
  record Receipt(long nanos, Row row) {}

  /** One call of a load, which is one entry of its Region's WAL. They are numbered as they end. */
  record Entry(int number, boolean acknowledged) {}

  private final Map<String, List<Receipt>> receiptsByDevice = new HashMap<>();
  private final Set<Row> delivered = new HashSet<>();
  private final Map<Row, Entry> entries = new HashMap<>();
  private final Map<Entry, String> routes = new HashMap<>();
  private int written;
  private long repeats;

  synchronized Entry write(List<Row> rows, boolean acknowledged) {
    Entry entry = new Entry(written++, acknowledged);
    rows.forEach(row -> entries.put(row, entry));
    return entry;
  }

  synchronized void receive(long nanos, Row row) {
    hoard(nanos, row);
    if (!delivered.add(row)) {
      repeats++;
    }
  }

  /** The row reached a consumer that will not commit it. It is still owed, but has had its turn. */
  synchronized void hoard(long nanos, Row row) {
    receiptsByDevice
        .computeIfAbsent(row.device(), device -> new ArrayList<>())
        .add(new Receipt(nanos, row));
  }

  /** Entries with one route, which is a load and a leader, must keep their order. */
  synchronized void ordered(List<Entry> some, String route) {
    some.forEach(entry -> routes.put(entry, route));
  }

  synchronized List<Receipt> receipts(Collection<String> devices) {
    return devices.stream()
        .flatMap(device -> receiptsByDevice.getOrDefault(device, List.of()).stream())
        .sorted(Comparator.comparingLong(Receipt::nanos))
        .toList();
  }

  synchronized long receiptCount(Collection<String> devices) {
    return devices.stream()
        .mapToLong(device -> receiptsByDevice.getOrDefault(device, List.of()).size())
        .sum();
  }

  synchronized boolean isDelivered(Row row) {
    return delivered.contains(row);
  }

  /** None for a row that nobody has written. */
  synchronized Optional<Entry> entryOf(Row row) {
    return Optional.ofNullable(entries.get(row));
  }

  synchronized boolean isAcknowledged(Row row) {
    return entryOf(row).filter(Entry::acknowledged).isPresent();
  }

  synchronized Optional<String> routeOf(Entry entry) {
    return Optional.ofNullable(routes.get(entry));
  }

  synchronized long repeats() {
    return repeats;
  }
}
