package io.weir;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** Reads a broker's queues, after the host's own among them have reported. */
final class Statuses<E> {
  private final Group group;
  private final Directory<E> directory;
  private final HostQueues<E> hostQueues;

  Statuses(Group group, Directory<E> directory, HostQueues<E> hostQueues) {
    this.group = group;
    this.directory = directory;
    this.hostQueues = hostQueues;
  }

  List<QueueStatus> ofAll() {
    hostQueues.report(directory.hostQueues());
    return StaleIds.each(group.queues(), this::read);
  }

  List<QueueStatus> ofTopic(String topic) {
    List<QueueEntry<E>> queues = new ArrayList<>(directory.queues(topic));
    queues.sort(Comparator.comparing(queue -> queue.region));
    return of(queues.stream().mapToLong(queue -> queue.id).toArray());
  }

  List<QueueStatus> of(long[] ids) {
    Collection<QueueEntry<E>> queues = StaleIds.each(ids, directory::queue);
    queues.removeIf(Objects::isNull);
    hostQueues.report(queues);
    return StaleIds.each(ids, this::read);
  }

  QueueStatus of(QueueEntry<E> queue) {
    hostQueues.report(Collections.singleton(queue));
    return read(queue.id);
  }

  Totals totals() {
    hostQueues.report(directory.hostQueues());
    return group.totals();
  }

  Totals totals(String topic) {
    hostQueues.report(directory.queues(topic));
    return StaleIds.retrying(() -> group.totals(directory.topicId(topic)));
  }

  private QueueStatus read(long id) {
    QueueEntry<E> queue = directory.queue(id);
    return new QueueStatus(group.queueStatus(id), queue == null ? null : Faults.of(queue));
  }
}
