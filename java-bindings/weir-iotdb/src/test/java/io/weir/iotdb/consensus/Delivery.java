package io.weir.iotdb.consensus;

import java.util.List;

/** A message as a consumer receives it: rows, or a watermark. */
final class Delivery {
  static final int HEADING_BYTES = 100;

  final MemoryQueue queue;
  final long generation;
  final long id;
  final List<Row> rows;

  /** It says that so many of the queue's first writes have gone out. */
  final int writesSent;

  Delivery(MemoryQueue queue, long generation, long id, List<Row> rows, int writesSent) {
    this.queue = queue;
    this.generation = generation;
    this.id = id;
    this.rows = rows;
    this.writesSent = writesSent;
  }

  boolean isWatermark() {
    return rows.isEmpty();
  }

  long bytes() {
    return HEADING_BYTES + rows.stream().mapToLong(row -> row.bytes).sum();
  }

  @Override
  public String toString() {
    return isWatermark() ? "watermark " + writesSent : rows.toString();
  }
}
