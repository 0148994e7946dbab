package io.weir.iotdb.support;

import java.io.IOException;
import java.util.function.Consumer;
import javax.management.JMException;

/** Repeats a task on a daemon thread. A run of failures is logged once. */
public final class Chore {
  private static final long PAUSE_AFTER_FAILURE_MS = 2000;

  /** One round of a chore. */
  public interface Task {
    void run() throws IOException, JMException;
  }

  private Chore() {}

  public static void start(String threadName, long periodMs, String consequence, Task task) {
    daemon(threadName, () -> repeat(periodMs, consequence, task)).start();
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

  private static void repeat(long periodMs, String consequence, Task task) {
    boolean failing = false;
    while (true) {
      try {
        Thread.sleep(failing ? PAUSE_AFTER_FAILURE_MS : periodMs);
        task.run();
        failing = false;
      } catch (InterruptedException e) {
        return;
      } catch (IOException | JMException | RuntimeException | Error e) {
        if (!failing) {
          Log.warn(consequence, e);
        }
        failing = true;
      }
    }
  }
}
