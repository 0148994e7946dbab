package io.weir;

import java.util.Collection;

/** Has the host's queues report outside a poll. */
final class Gauges<E> {
  private final Group group;
  private final Faults faults;

  Gauges(Group group, Faults faults) {
    this.group = group;
    this.faults = faults;
  }

  void report(Collection<Binding<E>> queues) {
    report(queues, () -> {});
  }

  /** Gives the group a fresh report of each of these that is the host's, and then runs the rest. */
  void report(Collection<Binding<E>> queues, Runnable rest) {
    Backlog backlog = new Backlog();
    long now = group.now();
    faults.forEach(
        queues,
        Faults.Task.REPORT,
        queue -> {
          try {
            backlog.fill(queue.host, null, 0);
          } finally {
            Racing.unlessGone(() -> Native.report(group.handle, now, queue.id, backlog.words));
          }
        },
        rest);
  }
}
