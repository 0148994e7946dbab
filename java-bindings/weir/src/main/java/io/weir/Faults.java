package io.weir;

import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Keeps what one of the host's queues throws from harming the others. */
final class Faults {
  /** What a queue was asked to do. One that reports well may still fail at each take. */
  enum Task {
    REPORT,
    DELIVER,
    RELEASE
  }

  /** Null if a fault is to fail the call that meets it. */
  private final FaultHandler handler;

  Faults(FaultHandler handler) {
    this.handler = handler;
  }

  /** Whether calls go on past a fault. */
  boolean confined() {
    return handler != null;
  }

  /** Records the fault, and tells the handler of the first in a row. */
  void met(QueueEntry<?> queue, Task task, Throwable cause) {
    if (change(queue, faults -> faults.put(task, cause)).isEmpty()) {
      logged("a fault handler", () -> handler.fault(queue.topic, queue.region, cause));
    }
  }

  static void worked(QueueEntry<?> queue, Task task) {
    if (!queue.faults.isEmpty()) {
      // A release is not tried again, so its fault ends when the queue next delivers.
      Predicate<Task> ended = one -> one == task || (one == Task.RELEASE && task == Task.DELIVER);
      change(queue, faults -> faults.keySet().removeIf(ended));
    }
  }

  /** Returns null if the queue is sound. */
  static Throwable of(QueueEntry<?> queue) {
    return queue.faults.values().stream().findFirst().orElse(null);
  }

  /** Returns the queue's faults as they were before. */
  private static Map<Task, Throwable> change(
      QueueEntry<?> queue, Consumer<Map<Task, Throwable>> change) {
    synchronized (queue) {
      Map<Task, Throwable> before = queue.faults;
      Map<Task, Throwable> after = new EnumMap<>(Task.class);
      after.putAll(before);
      change.accept(after);
      queue.faults = after;
      return before;
    }
  }

  /**
   * Has each of the host's queues do the task, and then runs the rest of the call. Only then does a
   * fault that is not confined fail the call.
   */
  <E> void forEach(
      Collection<QueueEntry<E>> queues, Task task, Consumer<QueueEntry<E>> work, Runnable rest) {
    RuntimeException first = null;
    for (QueueEntry<E> queue : queues) {
      try {
        if (task == Task.REPORT ? queue.source != null : queue.host != null) {
          work.accept(queue);
          worked(queue, task);
        }
      } catch (ClosedException | GroupFailedException ofWeir) {
        throw ofWeir;
      } catch (RuntimeException | LinkageError cause) {
        if (confined()) {
          met(queue, task, cause);
        } else if (cause instanceof LinkageError) {
          throw cause;
        } else if (first == null) {
          first = (RuntimeException) cause;
        }
      }
    }
    rest.run();
    if (first != null) {
      throw first;
    }
  }

  /** For host code that runs after a call has taken effect, and so must not fail it. */
  static boolean logged(String who, Runnable hostCode) {
    try {
      hostCode.run();
      return true;
    } catch (RuntimeException | LinkageError e) {
      Logger.getLogger(Broker.class.getName()).log(Level.WARNING, e, () -> who + " failed");
      return false;
    }
  }
}
