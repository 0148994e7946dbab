package io.weir;

import java.util.Optional;

/**
 * Takes a broker's notices to its listener, each with the event that it is about, and wakes those
 * who wait.
 */
final class Notifier<E> {
  private final Group group;
  private final Directory<E> directory;
  private final Roster roster;
  private final Bells bells;
  private final Listener<E> listener;

  Notifier(Group group, Directory<E> directory, Roster roster, Bells bells, Listener<E> listener) {
    this.bells = bells;
    this.group = group;
    this.directory = directory;
    this.roster = roster;
    this.listener = listener;
  }

  /** Never throws: the call that it follows has taken effect, and its result must arrive. */
  void tell() {
    bells.ring();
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
    Binding<E> binding = directory.queue(notice.queue());
    E event = null;
    Notice.Kind kind = notice.kind();
    if (kind == Notice.Kind.EVICTED) {
      roster.forgetIdle();
    } else if (binding != null && kind == Notice.Kind.DISCARDED) {
      event = binding.removeEvent(notice.eventId());
    } else if (binding != null && (kind == Notice.Kind.BLOCKED || kind == Notice.Kind.PARKED)) {
      event = binding.event(notice.eventId());
    }
    Notice<E> told = notice.with(event);
    Faults.logged("a listener, told that " + notice + ",", () -> listener.notice(told));
  }
}
