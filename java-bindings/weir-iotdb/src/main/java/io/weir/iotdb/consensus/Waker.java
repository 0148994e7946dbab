package io.weir.iotdb.consensus;

import io.weir.iotdb.support.Log;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Gives a dormant queue its first poll, at which it finds its place in the WAL. */
final class Waker {
  /** Each try reads the whole WAL. */
  static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final RegionQueue queue;
  private final String label;
  private final LongSupplier nanoClock;
  private volatile boolean failed;
  private volatile long failedNanos;

  Waker(RegionQueue queue, String label, LongSupplier nanoClock) {
    this.queue = queue;
    this.label = label;
    this.nanoClock = nanoClock;
  }

  /** Returns the first event, if one is ready. A queue that cannot start holds no other up. */
  Object wake(String consumer) {
    return attempt(() -> queue.poll(consumer));
  }

  /** Wakes a queue whose lag is unknown until then. */
  void wakeUnpolled() {
    if (queue.isLeader() && queue.isDormant()) {
      attempt(
          () -> {
            queue.resume();
            return null;
          });
    }
  }

  private Object attempt(Supplier<Object> start) {
    if (failed && nanoClock.getAsLong() - failedNanos < PAUSE_NANOS) {
      return null;
    }
    try {
      return start.get();
    } catch (IllegalStateException e) {
      if (!failed) {
        Log.warn(label + " cannot find its place in the WAL; if that lasts, seek the topic", e);
      }
      failedNanos = nanoClock.getAsLong();
      failed = true;
      return null;
    }
  }
}
