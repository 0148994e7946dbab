package io.weir;

import java.util.Collection;
import java.util.function.Consumer;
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
  void met(Binding<?> queue, Task task, Throwable cause) {
    if (queue.failed(task, cause)) {
      logged("a fault handler", () -> handler.fault(queue.topic, queue.region, cause));
    }
  }

  /**
   * Has each of the host's queues do the task, and then runs the rest of the call. Only then does a
   * fault that is not confined fail the call.
   */
  <E> void forEach(
      Collection<Binding<E>> queues, Task task, Consumer<Binding<E>> work, Runnable rest) {
    RuntimeException first = null;
    for (Binding<E> queue : queues) {
      try {
        if (queue.host != null) {
          work.accept(queue);
          queue.worked(task);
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
  static void logged(String who, Runnable hostCode) {
    try {
      hostCode.run();
    } catch (RuntimeException | LinkageError e) {
      Logger.getLogger(Broker.class.getName()).log(Level.WARNING, e, () -> who + " failed");
    }
  }
}
