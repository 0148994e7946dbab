package io.weir;

import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Wakes the threads of the consumers that the core names. The thread that has waited longest keeps
 * the time for all: it alone sleeps only until the core's next deadline.
 */
final class Waiters {
  private static final long NEVER = Long.MAX_VALUE;

  private final Group group;
  private final Map<Long, Waiter> byConsumer = new ConcurrentHashMap<>();
  private final Set<Thread> waiting = new LinkedHashSet<>();

  /** The first of those waiting, or null. */
  private volatile Thread timekeeper;

  /** The deadline that the timekeeper sleeps until. */
  private volatile long alarmMillis = NEVER;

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
    return timekeeper != null;
  }

  /**
   * Returns whether the waiter was woken.
   *
   * @param afterDeadline passes on what has fallen due
   */
  boolean await(Waiter waiter, long timeoutMillis, Runnable afterDeadline)
      throws InterruptedException {
    long cancellations = waiter.cancellations();
    enter(waiter);
    try {
      // While nobody waited, nobody asked.
      wakeNamed();
      long startNanos = System.nanoTime();
      while (true) {
        // Host code may use up an unpark, so none runs between the checks and the sleep.
        long nowMillis = clockMillis();
        long leftNanos =
            TimeUnit.MILLISECONDS.toNanos(timeoutMillis) - (System.nanoTime() - startNanos);
        if (keepsTime() && nowMillis >= alarmMillis) {
          alarmMillis = NEVER;
          afterDeadline.run();
        } else if (waiter.cancellations() != cancellations) {
          return false;
        } else if (waiter.isWoken() || leftNanos <= 0) {
          return waiter.isWoken();
        } else {
          sleep(leftNanos, nowMillis);
        }
      }
    } finally {
      leave(waiter);
    }
  }

  /** Never throws: the call that it follows has taken effect, and its result must arrive. */
  void wake() {
    if (isAnyoneWaiting()) {
      try {
        wakeNamed();
        if (nextDeadline() < alarmMillis) {
          LockSupport.unpark(timekeeper);
        }
      } catch (ClosedException e) {
        cancelAll();
      } catch (WeirException e) {
        // Their polls will meet it too, or get what they could not be told of.
        byConsumer.values().forEach(Waiter::wake);
      }
    }
  }

  private synchronized void enter(Waiter waiter) {
    waiter.threads.add(Thread.currentThread());
    waiting.add(Thread.currentThread());
    timekeeper = waiting.iterator().next();
  }

  private synchronized void leave(Waiter waiter) {
    waiter.threads.remove(Thread.currentThread());
    waiting.remove(Thread.currentThread());
    if (keepsTime()) {
      timekeeper = waiting.isEmpty() ? null : waiting.iterator().next();
      LockSupport.unpark(timekeeper);
    }
  }

  private boolean keepsTime() {
    return Thread.currentThread().equals(timekeeper);
  }

  /** May end early. */
  private void sleep(long mostNanos, long nowMillis) throws InterruptedException {
    try {
      long untilDueMillis = keepsTime() ? Math.max(1, setAlarm() - nowMillis) : NEVER;
      LockSupport.parkNanos(
          this, Math.min(mostNanos, TimeUnit.MILLISECONDS.toNanos(untilDueMillis)));
    } catch (ClosedException e) {
      cancelAll();
    }
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  private long setAlarm() {
    // A deadline that is set while this one is read must not be compared with the last alarm.
    alarmMillis = NEVER;
    long deadline = nextDeadline();
    alarmMillis = deadline;
    return deadline;
  }

  private long clockMillis() {
    long given = group.now();
    return given == Native.NONE ? Native.nowMillis() : given;
  }

  private long nextDeadline() {
    return group.nextDeadlineMillis().orElse(NEVER);
  }

  private void wakeNamed() {
    for (OptionalLong next = group.nextWoken(); next.isPresent(); next = group.nextWoken()) {
      Optional.ofNullable(byConsumer.get(next.getAsLong())).ifPresent(Waiter::wake);
    }
  }
}
