package io.weir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** A host's queue whose events are their own sizes. */
class SizeQueue implements HostQueue<Long> {
  final Deque<Long> ready = new ArrayDeque<>();
  final Deque<Long> inFlight = new ArrayDeque<>();
  final List<Long> nacked = new ArrayList<>();
  String holder;
  long lingering;
  long walIndex;
  long nextIndex = 1;

  SizeQueue(long... sizes) {
    Arrays.stream(sizes).forEach(ready::add);
  }

  @Override
  public synchronized void report(Backlog backlog) {
    backlog
        .ready(ready.size())
        .inFlight(inFlight.size())
        .lingering(lingering)
        .wal(walIndex, nextIndex)
        .holder(holder);
  }

  @Override
  public synchronized Long take(PollRequest request) {
    Long event = ready.poll();
    if (event != null) {
      inFlight.add(event);
      holder = request.consumer();
    }
    return event;
  }

  @Override
  public long sizeBytes(Long event) {
    return event;
  }

  @Override
  public long eventId(Long event) {
    return event;
  }

  @Override
  public synchronized boolean putBack(String consumer, Long event) {
    inFlight.removeLastOccurrence(event);
    ready.addFirst(event);
    return true;
  }

  @Override
  public synchronized void nack(String consumer, Long event) {
    inFlight.removeLastOccurrence(event);
    nacked.add(event);
  }

  @Override
  public synchronized void release(String consumer) {
    while (consumer.equals(holder) && !inFlight.isEmpty()) {
      ready.addFirst(inFlight.removeLast());
    }
  }
}
