package io.weir.iotdb.consensus;

import io.weir.iotdb.broker.EventRows;
import io.weir.iotdb.store.PageStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Some rows as one event of Weir's queue. Its state is guarded by its {@link Slices}. */
final class Slice {
  private static final long FNV_BASIS = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  /** Without their bytes, which are in the store. */
  final Rows rows;

  final int bytes;
  final long key;
  private final PageStore.Kept kept;

  Batch batch;
  long id;
  boolean sent;

  /** Of the messages that had its rows. After one it travels alone. */
  int failures;

  boolean blocked;

  /** Acked or discarded. With a key it may still come again, after an earlier one. */
  boolean done;

  boolean gone;

  private Slice(Rows whole, PageStore store) throws IOException {
    this.rows = whole.withBytes(null);
    this.bytes = whole.bytes.length;
    this.key = whole.device == null ? 0 : keyOf(whole.device);
    this.kept = store.keep(whole.bytes);
  }

  /** Stores all parts, or none. */
  static List<Slice> store(List<Rows> parts, PageStore store) throws IOException {
    List<Slice> slices = new ArrayList<>(parts.size());
    try {
      for (Rows part : parts) {
        slices.add(new Slice(part, store));
      }
    } catch (IOException e) {
      slices.forEach(Slice::free);
      throw e;
    }
    return slices;
  }

  /** Two devices with one key only share their order. */
  private static long keyOf(String device) {
    long key = FNV_BASIS;
    for (int at = 0; at < device.length(); at++) {
      key = (key ^ device.charAt(at)) * FNV_PRIME;
    }
    return key;
  }

  boolean hasKey() {
    return rows.device != null;
  }

  /** The size of a message that holds it alone. */
  long messageBytes() {
    return (long) bytes + rows.heading.messageBytes();
  }

  Rows read() throws IOException {
    return rows.withBytes(kept.read());
  }

  void free() {
    gone = true;
    kept.release();
  }

  EventRows describe() {
    return new EventRows(
        Optional.ofNullable(rows.device), OptionalLong.of(rows.count), rows.entries, failures);
  }
}
