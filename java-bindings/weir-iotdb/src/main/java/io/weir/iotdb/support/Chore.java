package io.weir.iotdb.support;

import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.management.JMException;

/**
 * Repeats a task. Each chore has a daemon thread of its own, so one that blocks holds no other up.
 * One that fails goes on after a pause, and a run of failures is logged once.
 */
public final class Chore {
  static final long PAUSE_AFTER_FAILURE_MS = 2000;

  /** One round of a chore. */
  public interface Task {
    void run() throws IOException, JMException;
  }

  private final ScheduledExecutorService timer;
  private final long periodMs;
  private final String consequence;
  private final Task task;
  private boolean failing;

  Chore(ScheduledExecutorService timer, long periodMs, String consequence, Task task) {
    this.timer = timer;
    this.periodMs = periodMs;
    this.consequence = consequence;
    this.task = task;
  }

  /** {@code consequence} tells the log what a failure means. */
  public static void start(String threadName, long periodMs, String consequence, Task task) {
    new Chore(timer(threadName), periodMs, consequence, task).scheduleRound();
  }

  /** Its thread starts with its first task. */
  public static ScheduledExecutorService timer(String threadName) {
    return Executors.newSingleThreadScheduledExecutor(task -> daemon(threadName, task));
  }

  public static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  /** Goes on past an item that fails, and throws the last failure at the end. */
  public static <T> void forEach(Iterable<T> items, Consumer<T> action) {
    RuntimeException failure = null;
    for (T item : items) {
      try {
        action.accept(item);
      } catch (RuntimeException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A round logs its own failure.
  void scheduleRound() {
    timer.schedule(this::round, failing ? PAUSE_AFTER_FAILURE_MS : periodMs, TimeUnit.MILLISECONDS);
  }

  private void round() {
    try {
      task.run();
      failing = false;
    } catch (IOException | JMException | RuntimeException | Error e) {
      if (!failing) {
        Log.warn(consequence, e);
      }
      failing = true;
    } finally {
      scheduleRound();
    }
  }
}
