package io.weir;

import java.util.Optional;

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
      for (Optional<Notice<Void>> next = group.nextNotice();
          next.isPresent();
          next = group.nextNotice()) {
        tell(next.get());
      }
    } catch (ClosedException | GroupFailedException e) {
      // The host's next call will say so.
    }
  }

  private void tell(Notice<Void> notice) {
    QueueEntry<E> queue = directory.queue(notice.queue());
    E event = null;
    Notice.Kind kind = notice.kind();
    if (kind == Notice.Kind.EVICTED) {
      consumers.forgetIdle();
    } else if (queue != null && kind == Notice.Kind.DISCARDED) {
      event = queue.payloads.remove(notice.eventId());
    } else if (queue != null && (kind == Notice.Kind.BLOCKED || kind == Notice.Kind.PARKED)) {
      event = queue.payloads.get(notice.eventId());
    }
    Notice<E> told = new Notice<>(notice, event);
    Faults.logged("a listener, told that " + notice + ",", () -> listener.notice(told));
  }
}
