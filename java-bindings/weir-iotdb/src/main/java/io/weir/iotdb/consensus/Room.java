package io.weir.iotdb.consensus;

import io.weir.iotdb.store.PageStore;
import java.util.concurrent.atomic.AtomicLong;

/** Bounds what a node's Regions have taken from the host and not committed. */
public final class Room {
  private static final long MOST_DISK_BYTES = 4L << 30;

  /** What the bookkeeping takes, in Java and in the core. */
  private static final long SLICE_BYTES = 500;

  private static final long EVENT_BYTES = 1500;

  final PageStore store;
  private final long mostRowBytes;
  private final long mostBookBytes;
  private final AtomicLong rowBytes = new AtomicLong();
  private final AtomicLong bookBytes = new AtomicLong();

  public Room(PageStore store, long heapBytes) {
    this.store = store;
    this.mostRowBytes = store.memoryLimitBytes() + Math.min(MOST_DISK_BYTES, store.freeDisk() / 4);
    this.mostBookBytes = heapBytes / 8;
  }

  /** From 0 to about 1. A few rows that are stuck can keep whole files open. */
  double used() {
    return fraction(Math.max(rowBytes.get(), store.diskBytes()), bookBytes.get());
  }

  private double fraction(long rows, long books) {
    return Math.max((double) rows / mostRowBytes, (double) books / mostBookBytes);
  }

  /** The part that one Region has. */
  final class Share {
    private long rows;
    private long books;

    /** Negative to give back. */
    synchronized void take(long bytes, int slices, int events) {
      long more = slices * SLICE_BYTES + events * EVENT_BYTES;
      rows += bytes;
      books += more;
      rowBytes.addAndGet(bytes);
      bookBytes.addAndGet(more);
    }

    /**
     * Half is for any use. The rest is kept for those that have little, so none can starve them.
     */
    synchronized boolean mayGrow() {
      double ofNode = used();
      return books == 0 || ofNode < 0.5 || (ofNode < 1 && fraction(rows, books) < 0.125);
    }

    boolean isPlenty() {
      return used() < 0.5;
    }
  }
}
