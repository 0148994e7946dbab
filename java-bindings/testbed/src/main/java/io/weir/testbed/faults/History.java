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
import java.util.stream.Stream;

/** What was written and delivered in a run. A row's device stands for its Region and its topic. */
final class History {
  /** One row in a consumer's hands, by the clock that all processes of a machine share. */
  record Receipt(long nanos, Row row) {}

  private final List<Receipt> receipts = new ArrayList<>();
  private final List<Receipt> hoarded = new ArrayList<>();
  private final Set<Row> delivered = new HashSet<>();
  private final Map<Row, String> writers = new HashMap<>();

  synchronized void receive(long nanos, Row row) {
    receipts.add(new Receipt(nanos, row));
    delivered.add(row);
  }

  /** The row reached a consumer that will not commit it. It is still owed, but has had its turn. */
  synchronized void hoard(long nanos, Row row) {
    hoarded.add(new Receipt(nanos, row));
  }

  /** These rows of an exclusive Region went through that leader, and must keep their order. */
  synchronized void ordered(List<Row> rows, String leader) {
    rows.forEach(row -> writers.put(row, leader));
  }

  synchronized List<Receipt> receipts() {
    return Stream.concat(receipts.stream(), hoarded.stream())
        .sorted(Comparator.comparingLong(Receipt::nanos))
        .toList();
  }

  synchronized boolean isDelivered(Row row) {
    return delivered.contains(row);
  }

  synchronized Optional<String> leaderOf(Row row) {
    return Optional.ofNullable(writers.get(row));
  }

  synchronized long receiptsOf(String device) {
    return receipts.stream().filter(receipt -> receipt.row.device().equals(device)).count();
  }

  synchronized long repeats() {
    return (long) receipts.size() - delivered.size();
  }
}
