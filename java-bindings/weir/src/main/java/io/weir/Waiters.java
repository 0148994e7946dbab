package io.weir;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Wakes the threads of the consumers that the core names. */
final class Waiters {
  private final Group group;
  private final Map<Long, Waiter> byConsumer = new ConcurrentHashMap<>();
  private final AtomicInteger waiting = new AtomicInteger();

  Waiters(Group group) {
    this.group = group;
  }

  Waiter of(long consumer) {
    return byConsumer.computeIfAbsent(consumer, id -> new Waiter());
  }

  void forget(long consumer) {
    Optional.ofNullable(byConsumer.remove(consumer)).ifPresent(Waiter::cancel);
  }

  void cancelAll() {
    byConsumer.values().forEach(Waiter::cancel);
  }

  boolean isAnyoneWaiting() {
    return waiting.get() > 0;
  }

  boolean await(Waiter waiter, long timeoutMillis) throws InterruptedException {
    waiting.incrementAndGet();
    try {
      // While nobody waited, nobody asked.
      wakeNamed();
      return waiter.await(TimeUnit.MILLISECONDS.toNanos(timeoutMillis));
    } finally {
      waiting.decrementAndGet();
    }
  }

  /** Never throws: the call that it follows has taken effect, and its result must arrive. */
  void wake() {
    if (isAnyoneWaiting()) {
      try {
        wakeNamed();
      } catch (WeirException e) {
        // Their polls will meet it too, or get what they could not be told of.
        byConsumer.values().forEach(Waiter::wake);
      }
    }
  }

  private void wakeNamed() {
    for (OptionalLong next = group.nextWoken(); next.isPresent(); next = group.nextWoken()) {
      Optional.ofNullable(byConsumer.get(next.getAsLong())).ifPresent(Waiter::wake);
    }
  }
}
