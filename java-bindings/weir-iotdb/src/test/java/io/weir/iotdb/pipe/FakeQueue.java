package io.weir.iotdb.pipe;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A host queue that makes one waiting event at each prefetch. */
final class FakeQueue implements SourceQueue {
  final Queue<FakeEvent> waiting = new ConcurrentLinkedQueue<>();
  final Set<Integer> regions = ConcurrentHashMap.newKeySet();
  PipeTopic topic;
  volatile OptionalLong leaseMs = OptionalLong.empty();

  FakeEvent add(int region, int... pageSizes) {
    FakeEvent event = new FakeEvent(region, pageSizes);
    regions.add(region);
    waiting.add(event);
    return event;
  }

  @Override
  public void notePoll() {}

  @Override
  public void prefetch() {
    if (!waiting.isEmpty() && topic.beginPrefetch()) {
      topic.offer(waiting.remove());
      topic.endPrefetch();
    }
  }

  @Override
  public Map<Integer, Long> waitingEntries() {
    Map<Integer, Long> counts = new HashMap<>();
    regions.forEach(region -> counts.put(region, 0L));
    waiting.forEach(event -> counts.merge(event.region(), 1L, Long::sum));
    return counts;
  }

  /** One at a time, so that the periodic refresh cannot race with a test's. */
  @Override
  public synchronized void whileOpen(Runnable task) {
    task.run();
  }

  @Override
  public OptionalLong leaseMs() {
    return leaseMs;
  }
}
