package io.weir.benchmarks;

import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The peer of the built-in queue: thread-safe, in order, with a budget, tokens, leases and a lag.
 * It reads the clock and moves its counters once a batch, and has no ownership or frontier to keep.
 */
final class PlainQueue {
  private static final long LEASE_NANOS = 600_000_000_000L;

  /** An event, which is also its own lease. */
  static final class Event implements Comparable<Event> {
    final long id;
    final long sizeBytes;
    long token;
    private long position;
    private long deadline;

    Event(long id, long sizeBytes) {
      this.id = id;
      this.sizeBytes = sizeBytes;
    }

    @Override
    public int compareTo(Event other) {
      return Long.compare(position, other.position);
    }
  }

  private final PriorityBlockingQueue<Event> ready = new PriorityBlockingQueue<>();
  private final ConcurrentHashMap<Long, Event> leased = new ConcurrentHashMap<>();
  private final AtomicLong positions = new AtomicLong();
  private final AtomicLong tokens = new AtomicLong();
  private final AtomicLong lag = new AtomicLong();
  private volatile long nextSweep = System.nanoTime();

  void offer(List<Event> events) {
    long position = positions.getAndAdd(events.size());
    lag.addAndGet(events.size());
    for (Event event : events) {
      event.position = position++;
      ready.add(event);
    }
  }

  void poll(long budgetBytes, int maxEvents, List<Event> into) {
    long now = System.nanoTime();
    if (now - nextSweep >= 0) {
      expire(now);
    }
    long token = tokens.getAndAdd(maxEvents);
    long left = budgetBytes;
    into.clear();
    for (Event event; into.size() < maxEvents && (event = ready.poll()) != null; ) {
      if (event.sizeBytes > left && !into.isEmpty()) {
        ready.add(event);
        return;
      }
      left -= event.sizeBytes;
      event.token = ++token;
      event.deadline = now + LEASE_NANOS;
      leased.put(event.token, event);
      into.add(event);
    }
  }

  int ack(long[] acked, int count) {
    int accepted = 0;
    for (int index = 0; index < count; index++) {
      accepted += leased.remove(acked[index]) == null ? 0 : 1;
    }
    lag.addAndGet(-accepted);
    return accepted;
  }

  long lag() {
    return lag.get();
  }

  private void expire(long now) {
    nextSweep = now + 1_000_000_000L;
    leased.forEach(
        (token, event) -> {
          if (now - event.deadline >= 0 && leased.remove(token, event)) {
            ready.add(event);
          }
        });
  }
}
