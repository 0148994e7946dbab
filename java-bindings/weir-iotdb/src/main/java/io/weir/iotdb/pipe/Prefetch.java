package io.weir.iotdb.pipe;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the events of one topic that are made but have reached nobody. The host hands over all
 * Regions in one stream, so this is also how far others flow past a Region that stands still.
 */
final class Prefetch {
  static final int MAX_EVENTS = 1024;

  private final long maxBytes;
  private final AtomicInteger events = new AtomicInteger();
  private final AtomicLong bytes = new AtomicLong();

  Prefetch(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  boolean hasRoom() {
    return events.get() < MAX_EVENTS && bytes.get() < maxBytes;
  }

  int events() {
    return events.get();
  }

  void add(long sizeBytes) {
    events.incrementAndGet();
    bytes.addAndGet(sizeBytes);
  }

  void remove(long sizeBytes) {
    events.decrementAndGet();
    bytes.addAndGet(-sizeBytes);
  }
}
