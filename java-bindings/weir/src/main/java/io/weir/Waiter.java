package io.weir;

import java.util.concurrent.TimeUnit;

/** What one consumer's threads wait on after an empty poll. */
final class Waiter {
  private volatile boolean woken;
  private long cancellations;

  /** The poll that begins makes an earlier wake-up stale. */
  void reset() {
    if (woken) {
      woken = false;
    }
  }

  synchronized void wake() {
    woken = true;
    notifyAll();
  }

  synchronized void cancel() {
    cancellations++;
    notifyAll();
  }

  /** Returns whether it was woken. */
  synchronized boolean await(long timeoutNanos) throws InterruptedException {
    long startNanos = System.nanoTime();
    long seen = cancellations;
    long leftNanos = timeoutNanos;
    while (!woken && cancellations == seen && leftNanos > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
      leftNanos = timeoutNanos - (System.nanoTime() - startNanos);
    }
    return woken && cancellations == seen;
  }
}
