package io.weir.iotdb.broker;

import java.util.concurrent.TimeUnit;

/** Lets polls wait for the next event of a group to become ready. */
final class Arrivals {
  private volatile long count;

  long count() {
    return count;
  }

  synchronized void signal() {
    count++;
    notifyAll();
  }

  /** Waits until the count has passed {@code seen}, or the time has. False if interrupted. */
  synchronized boolean await(long seen, long timeoutMs) {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMs);
    try {
      while (count == seen && end - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
