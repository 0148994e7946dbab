package io.weir.iotdb.consensus;

import io.weir.iotdb.broker.Poll;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import java.util.function.Supplier;

/** Gives a dormant queue its first poll, at which it finds its place in the WAL. */
final class QueueStarter {
  /** Each try reads the whole WAL. */
  static final long PAUSE_MS = 1000;

  /**
   * After a failover all of a poll's queues are dormant, and to start them all can take longer than
   * its client waits. So a poll leaves the rest to later ones, and to {@link #startUnpolled}.
   */
  static final long POLLS_SHARE_MS = 250;

  private final RegionQueue queue;
  private final String label;
  private final Clock clock;
  private volatile boolean failed;
  private volatile long failedMs;

  QueueStarter(RegionQueue queue, String label, Clock clock) {
    this.queue = queue;
    this.label = label;
    this.clock = clock;
  }

  /** Returns the first event, if one is ready. A queue that cannot start holds no other up. */
  Object startFor(Poll poll) {
    return poll.elapsedMs() < POLLS_SHARE_MS ? attempt(queue::take) : null;
  }

  /** Starts a queue whose lag is unknown until then. */
  void startUnpolled() {
    if (queue.isLeader() && queue.isDormant()) {
      attempt(
          () -> {
            queue.resume();
            return null;
          });
    }
  }

  private Object attempt(Supplier<Object> start) {
    if (failed && clock.monotonicMs() - failedMs < PAUSE_MS) {
      return null;
    }
    try {
      return start.get();
    } catch (IllegalStateException e) {
      if (!failed) {
        Log.warn(label + " cannot find its place in the WAL; if that lasts, seek the topic", e);
      }
      failedMs = clock.monotonicMs();
      failed = true;
      return null;
    }
  }
}
