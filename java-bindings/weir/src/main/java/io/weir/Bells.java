package io.weir;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Wakes the threads of the consumers that the core names. */
final class Bells {
  private final Group group;
  private final Map<Long, Bell> byConsumer = new ConcurrentHashMap<>();
  private final AtomicInteger waiting = new AtomicInteger();

  Bells(Group group) {
    this.group = group;
  }

  Bell of(long consumer) {
    return byConsumer.computeIfAbsent(consumer, id -> new Bell());
  }

  void forget(long consumer) {
    Optional.ofNullable(byConsumer.remove(consumer)).ifPresent(Bell::cancel);
  }

  void cancelAll() {
    byConsumer.values().forEach(Bell::cancel);
  }

  boolean isAnyoneWaiting() {
    return waiting.get() > 0;
  }

  boolean await(Bell bell, long timeoutMillis) throws InterruptedException {
    waiting.incrementAndGet();
    try {
      // While nobody waited, nobody asked.
      ringAll();
      return bell.await(TimeUnit.MILLISECONDS.toNanos(timeoutMillis));
    } finally {
      waiting.decrementAndGet();
    }
  }

  /** Never throws: the call that it follows has taken effect, and its result must arrive. */
  void ring() {
    if (isAnyoneWaiting()) {
      try {
        ringAll();
      } catch (WeirException e) {
        // Their polls will meet it too, or get what they could not be told of.
        byConsumer.values().forEach(Bell::ring);
      }
    }
  }

  private void ringAll() {
    for (OptionalLong next = group.nextWoken(); next.isPresent(); next = group.nextWoken()) {
      Optional.ofNullable(byConsumer.get(next.getAsLong())).ifPresent(Bell::ring);
    }
  }
}
