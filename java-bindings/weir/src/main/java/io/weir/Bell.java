package io.weir;

import java.util.concurrent.TimeUnit;

/** What one consumer's threads wait on after an empty poll. */
final class Bell {
  private volatile boolean rung;
  private long cancellations;

  /** The poll that begins makes an earlier ring stale. */
  void reset() {
    if (rung) {
      rung = false;
    }
  }

  synchronized void ring() {
    rung = true;
    notifyAll();
  }

  synchronized void cancel() {
    cancellations++;
    notifyAll();
  }

  /** Returns whether it has rung. */
  synchronized boolean await(long timeoutNanos) throws InterruptedException {
    long startNanos = System.nanoTime();
    long seen = cancellations;
    long leftNanos = timeoutNanos;
    while (!rung && cancellations == seen && leftNanos > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
      leftNanos = timeoutNanos - (System.nanoTime() - startNanos);
    }
    return rung && cancellations == seen;
  }
}
