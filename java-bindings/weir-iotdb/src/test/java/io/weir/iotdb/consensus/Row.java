package io.weir.iotdb.consensus;

/** One row of a {@link MemoryQueue}. */
final class Row {
  static final int USUAL_BYTES = 16;

  final String device;
  final int bytes;

  /** Its place among the queue's rows, from 0. */
  final int number;

  /** Likewise, that of its write. */
  final int write;

  Row(String device, int bytes, int number, int write) {
    this.device = device;
    this.bytes = bytes;
    this.number = number;
    this.write = write;
  }

  @Override
  public String toString() {
    return device + "#" + number;
  }
}
