package io.weir.iotdb.ops;

import io.weir.iotdb.Log;
import java.io.IOException;
import javax.management.JMException;

/** Repeats a task on a daemon thread. A run of failures is logged once. */
final class Chore {
  private static final long PAUSE_AFTER_FAILURE_MS = 2000;

  interface Task {
    void run() throws IOException, JMException;
  }

  private Chore() {}

  static void start(String threadName, long periodMs, String consequence, Task task) {
    Thread thread = new Thread(() -> repeat(periodMs, consequence, task), threadName);
    thread.setDaemon(true);
    thread.start();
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
          Log.warn(consequence + " while this lasts. Subscriptions are not affected.", e);
        }
        failing = true;
      }
    }
  }
}
