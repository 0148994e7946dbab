package io.weir;

import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** What one consumer's threads wait on after an empty poll. */
final class Waiter {
  final Set<Thread> threads = new CopyOnWriteArraySet<>();
  private final AtomicLong cancellations = new AtomicLong();
  private volatile boolean woken;

  /** The poll that begins makes an earlier wake-up stale. */
  void reset() {
    if (woken) {
      woken = false;
    }
  }

  void wake() {
    woken = true;
    threads.forEach(LockSupport::unpark);
  }

  void cancel() {
    cancellations.incrementAndGet();
    threads.forEach(LockSupport::unpark);
  }

  boolean isWoken() {
    return woken;
  }

  long cancellations() {
    return cancellations.get();
  }
}
