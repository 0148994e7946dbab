package io.weir;

import java.util.Collection;

/** Reads a broker's lag outside a poll. */
final class Gauges<E> {
  private final Group group;

  Gauges(Group group) {
    this.group = group;
  }

  /** Gives the group a fresh report of each of these that is the host's. */
  void report(Collection<Binding<E>> queues) {
    Backlog backlog = new Backlog();
    for (Binding<E> queue : queues) {
      if (queue.host != null) {
        backlog.fill(queue.host, null, 0);
        Racing.unlessGone(() -> Native.report(group.handle, group.now(), queue.id, backlog.words));
      }
    }
  }
}
