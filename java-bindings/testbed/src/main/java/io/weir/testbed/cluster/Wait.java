package io.weir.testbed.cluster;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waiting for a condition, so that nothing depends on the machine's speed. */
public final class Wait {
  private static final Duration STEP = Duration.ofMillis(100);

  private Wait() {}

  /** Reads until a value is wanted or the time is up, and returns the last value either way. */
  public static <T> T until(Duration limit, Supplier<T> read, Predicate<T> wanted) {
    long start = System.nanoTime();
    T value = read.get();
    while (!wanted.test(value) && since(start).compareTo(limit) < 0) {
      sleep(STEP);
      value = read.get();
    }
    return value;
  }

  /** Whether the condition came to hold within the limit. */
  public static boolean until(Duration limit, Supplier<Boolean> condition) {
    return until(limit, condition, held -> held);
  }

  /** Waits until the count is 0, or has not fallen for the whole patience. */
  public static void whileFalling(Duration patience, Supplier<Long> count) {
    long now = count.get();
    while (now > 0) {
      long before = now;
      now = until(patience, count, next -> next < before);
      if (now >= before) {
        return;
      }
    }
  }

  public static Duration since(long startNanos) {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  public static void sleep(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
  }

  /**
   * For work that is paced by deadlines, so that what one wait oversleeps is taken off the next.
   */
  public static void sleepUntil(long deadlineNanos) {
    while (deadlineNanos - System.nanoTime() > 0) {
      LockSupport.parkNanos(deadlineNanos - System.nanoTime());
    }
  }

  /** IoTDB fails a query or two while its nodes come and go. The last failure is thrown. */
  public static <T> T retrying(Supplier<T> query) {
    long start = System.nanoTime();
    while (true) {
      try {
        return query.get();
      } catch (IllegalStateException e) {
        if (since(start).compareTo(Node.START_LIMIT) >= 0) {
          throw e;
        }
        sleep(Duration.ofSeconds(1));
      }
    }
  }
}
