package io.weir.testbed.faults;

import io.weir.testbed.client.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What has reached the consumers of one group. */
final class Deliveries {
  /**
   * One row that a consumer has worked on.
   *
   * @param nanos by the clock that all processes of a machine share
   * @param fromWal whether it was read from a WAL, and not from the Region's files
   * @param inTime false if the consumer died before the work, or came to it after its lease. No
   *     order is promised for such a row.
   */
  record Receipt(long nanos, String consumer, Row row, boolean fromWal, boolean inTime) {
    String words() {
      return "%s at %d came to %s from %s at %s"
          .formatted(
              row.device(),
              row.time(),
              consumer,
              fromWal ? "the WAL" : "the files",
              Instant.now().plusNanos(nanos - System.nanoTime()));
    }
  }

  private final List<Receipt> unchecked = new ArrayList<>();
  private final Set<Row> delivered = new HashSet<>();
  private long receipts;
  private long repeats;

  synchronized void receive(Receipt receipt) {
    hoard(receipt);
    if (!delivered.add(receipt.row)) {
      repeats++;
    }
  }

  /** The row reached a consumer that will not commit it. It is still owed, but has had its turn. */
  synchronized void hoard(Receipt receipt) {
    unchecked.add(receipt);
    receipts++;
  }

  /** The receipts since the last call, oldest first. */
  synchronized List<Receipt> takeReceipts() {
    List<Receipt> taken =
        unchecked.stream().sorted(Comparator.comparingLong(Receipt::nanos)).toList();
    unchecked.clear();
    return taken;
  }

  synchronized boolean has(Row row) {
    return delivered.contains(row);
  }

  synchronized long receipts() {
    return receipts;
  }

  synchronized long repeats() {
    return repeats;
  }
}
