package io.weir;

import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;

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

  /** The lag of the active queues together, or nothing while that of one is unknown. */
  static OptionalLong total(List<QueueStatus> queues) {
    long total = 0;
    for (QueueStatus queue : queues) {
      if (queue.health() != Health.INACTIVE) {
        if (!queue.lag().isPresent()) {
          return OptionalLong.empty();
        }
        total += Math.min(queue.lag().getAsLong(), Long.MAX_VALUE - total);
      }
    }
    return OptionalLong.of(total);
  }
}
