package io.weir.iotdb.consensus;

import io.weir.iotdb.Log;
import io.weir.iotdb.broker.Poll;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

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
  Object wake(Poll poll) {
    if (failed && nanoClock.getAsLong() - failedNanos < PAUSE_NANOS) {
      return null;
    }
    try {
      return start(poll);
    } catch (IllegalStateException e) {
      if (!failed) {
        Log.warn(
            label + " cannot find its place in the WAL, and waits for progress or for a seek", e);
      }
      failedNanos = nanoClock.getAsLong();
      failed = true;
      return null;
    }
  }

  /**
   * The client's position is what it has polled, not what it has committed. It is used only where
   * the committed progress leads nowhere.
   */
  private Object start(Poll poll) {
    Object position = poll.progress() == null ? null : queue.positionIn(poll.progress());
    if (position != null && queue.hasCommittedProgress()) {
      try {
        return queue.poll(poll.consumer(), null);
      } catch (IllegalStateException notInThisWal) {
        return queue.poll(poll.consumer(), position);
      }
    }
    return queue.poll(poll.consumer(), position);
  }
}
