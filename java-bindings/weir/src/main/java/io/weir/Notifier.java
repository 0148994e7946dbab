package io.weir;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Takes a broker's notices to its listener, each with the event that it is about, and wakes those
 * who wait.
 */
final class Notifier<E> {
  private final Group group;
  private final Directory<E> directory;
  private final ConsumerCache consumers;
  private final Waiters waiters;
  private final Listener<E> listener;

  /** What a seek has read from the core, and nobody has told yet. */
  private final Queue<Notice<E>> readEarly = new ArrayDeque<>();

  /** The discards at which the listener threw. Each is the only trace of its event. */
  private final Queue<Notice<E>> unheard = new ConcurrentLinkedQueue<>();

  private final AtomicBoolean retelling = new AtomicBoolean();

  Notifier(
      Group group,
      Directory<E> directory,
      ConsumerCache consumers,
      Waiters waiters,
      Listener<E> listener) {
    this.waiters = waiters;
    this.group = group;
    this.directory = directory;
    this.consumers = consumers;
    this.listener = listener;
  }

  /** Never throws: the call that it follows has taken effect, and its result must arrive. */
  void tell() {
    waiters.wake();
    try {
      retell();
      for (Notice<E> next = next(); next != null; next = next()) {
        if (next.kind() == Notice.Kind.EVICTED) {
          consumers.forgetIdle();
        }
        isHeard(next);
      }
    } catch (ClosedException | GroupFailedException e) {
      // The host's next call will say so.
    }
  }

  /**
   * Empties a queue, and returns its events. Their ids may then be used again, so the notices that
   * are still unread get their events first.
   */
  synchronized List<E> empty(QueueEntry<E> queue, Runnable inTheCore) {
    synchronized (queue.payloads) {
      inTheCore.run();
      for (Notice<E> next = read(); next != null; next = read()) {
        readEarly.add(next);
      }
      return queue.payloads.removeAll();
    }
  }

  private synchronized Notice<E> next() {
    return readEarly.isEmpty() ? read() : readEarly.remove();
  }

  /** Returns null if the core has none. */
  private Notice<E> read() {
    return group.nextNotice(/* heard= */ false).map(this::withEvent).orElse(null);
  }

  private Notice<E> withEvent(Notice<Void> notice) {
    QueueEntry<E> queue = directory.queue(notice.queue());
    E event = null;
    Notice.Kind kind = notice.kind();
    if (queue != null && kind == Notice.Kind.DISCARDED) {
      event = queue.payloads.remove(notice.eventId(), group.handle);
    } else if (queue != null && (kind == Notice.Kind.BLOCKED || kind == Notice.Kind.PARKED)) {
      event = queue.payloads.get(notice.eventId());
    }
    return new Notice<>(notice, event);
  }

  /** Stops at the first that fails again. A listener that calls the broker starts no second run. */
  private void retell() {
    if (!unheard.isEmpty() && retelling.compareAndSet(false, true)) {
      try {
        Notice<E> next;
        do {
          next = unheard.poll();
        } while (next != null && isHeard(next));
      } finally {
        retelling.set(false);
      }
    }
  }

  private boolean isHeard(Notice<E> notice) {
    boolean heard = false;
    try {
      heard = Faults.logged("a listener, told that " + notice + ",", () -> listener.notice(notice));
    } finally {
      if (notice.kind() == Notice.Kind.DISCARDED && heard) {
        Native.discardWasHeard(group.handle, notice.queue());
      } else if (notice.kind() == Notice.Kind.DISCARDED) {
        unheard.add(notice);
      }
    }
    return heard;
  }
}
