package io.weir;

import java.util.Collection;
import java.util.Collections;
import java.util.function.Consumer;

/** Calls the host's queues and backlog sources outside a poll. Other queues are passed over. */
final class HostQueues<E> {
  private final Group group;
  private final Faults faults;
  private final Waiters waiters;
  private final Notifier<E> notifier;

  HostQueues(Group group, Faults faults, Waiters waiters, Notifier<E> notifier) {
    this.group = group;
    this.faults = faults;
    this.waiters = waiters;
    this.notifier = notifier;
  }

  void report(Collection<QueueEntry<E>> queues) {
    report(queues, () -> {});
  }

  /** Gives the group a fresh report of each queue, and then runs the rest of the call. */
  void report(Collection<QueueEntry<E>> queues, Runnable rest) {
    Backlog backlog = new Backlog();
    long now = group.now();
    faults.forEach(
        queues,
        Faults.Task.REPORT,
        queue -> {
          try {
            backlog.fill(queue.source, null, 0);
          } finally {
            StaleIds.unlessGone(() -> Native.report(group.handle, now, queue.id, backlog.words));
          }
        },
        rest);
  }

  /** Has each queue take back what a consumer holds, and wakes those who wait for it. */
  void release(Collection<QueueEntry<E>> queues, Consumer<HostQueue<E>> takeBack) {
    faults.forEach(
        queues,
        Faults.Task.RELEASE,
        queue -> takeBack.accept(queue.host),
        () -> report(waiters.isAnyoneWaiting() ? queues : Collections.emptyList(), notifier::tell));
  }

  /** Returns false if the event is to be sent after all. */
  boolean handBack(Response<E> response, int index, boolean maySend) {
    QueueEntry<E> queue = response.source(index);
    E event = response.event(index);
    QueueEntry.Returned returned =
        queue.giveBack(response.consumer, event, () -> maySend && queue.host.sendIfStuck(event));
    if (returned == QueueEntry.Returned.PUT_BACK) {
      StaleIds.unlessGone(() -> Native.handedBack(group.handle, queue.id));
      waiters.wake();
    }
    return returned != QueueEntry.Returned.SENT;
  }
}
