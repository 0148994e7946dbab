package io.weir.iotdb.consensus;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;

/** A Region's queue in memory, whose state a test sets and reads. */
final class MemoryQueue implements RegionQueue {
  static final long UNSERIALIZABLE = -1;

  static final class Event {
    final long id;
    final long bytes;
    long nacks;
    boolean leaseEnded;

    Event(long id, long bytes) {
      this.id = id;
      this.bytes = bytes;
    }
  }

  final List<Event> committed = new ArrayList<>();

  volatile boolean leader = true;
  volatile boolean knowsLeader = true;
  volatile boolean dormant;
  volatile Object error;
  volatile boolean walUnreadable;
  volatile boolean refusesCommits;
  volatile long walIndex;
  volatile long nextIndex = 1;
  volatile long leaseMs = 600_000;
  volatile long entriesInEvent = 1;
  volatile long pending;
  volatile long buffered;
  volatile long lingering;
  volatile boolean eventOnTheMove;

  private final String region;
  private final Queue<Event> ready = new PriorityQueue<>(Comparator.comparing(event -> event.id));
  private final Map<Event, String> inFlight = new LinkedHashMap<>();
  private long lastId;

  MemoryQueue(String region) {
    this.region = region;
  }

  synchronized Event add(long bytes) {
    Event event = new Event(++lastId, bytes);
    ready.add(event);
    return event;
  }

  @Override
  public String region() {
    return region;
  }

  @Override
  public boolean isLeader() {
    return leader;
  }

  @Override
  public boolean knowsLeader() {
    return knowsLeader;
  }

  @Override
  public boolean isDormant() {
    return dormant;
  }

  @Override
  public synchronized void resume() {
    findPlace();
  }

  @Override
  public void tend() {}

  private void findPlace() {
    if (walUnreadable) {
      throw new IllegalStateException("a broken WAL file");
    }
    dormant = false;
  }

  @Override
  public long walIndex() {
    return walIndex;
  }

  @Override
  public long nextIndex() {
    return nextIndex;
  }

  @Override
  public long pending() {
    return pending;
  }

  @Override
  public long buffered() {
    return buffered;
  }

  @Override
  public long lingering() {
    return lingering;
  }

  @Override
  public synchronized long ready() {
    return ready.size() * entriesInEvent;
  }

  @Override
  public synchronized long inFlight() {
    return inFlight.size() * entriesInEvent;
  }

  @Override
  public synchronized long inFlightEvents() {
    return inFlight.size();
  }

  @Override
  public synchronized boolean hasUncommittedEvents() {
    return eventOnTheMove || !ready.isEmpty() || !inFlight.isEmpty();
  }

  @Override
  public long leaseMs() {
    return leaseMs;
  }

  @Override
  public synchronized String holder() {
    return inFlight.values().stream().findFirst().orElse(null);
  }

  @Override
  public synchronized List<Lease> leases() {
    List<Lease> leases = new ArrayList<>();
    inFlight.forEach((event, consumer) -> leases.add(new Lease(consumer, event, event.leaseEnded)));
    return leases;
  }

  @Override
  public OptionalLong oldestEventMs() {
    return OptionalLong.empty();
  }

  @Override
  public synchronized OptionalLong entriesIn(long eventId) {
    return Stream.concat(ready.stream(), inFlight.keySet().stream())
        .filter(event -> event.id == eventId)
        .mapToLong(event -> entriesInEvent)
        .findAny();
  }

  @Override
  public boolean isError(Object event) {
    return !(event instanceof Event);
  }

  @Override
  public synchronized Object poll(String consumer) {
    if (error != null) {
      Object once = error;
      error = null;
      return once;
    }
    if (dormant) {
      findPlace();
    }
    Event event = ready.poll();
    if (event != null) {
      inFlight.put(event, consumer);
    }
    return event;
  }

  @Override
  public synchronized void putBack(String consumer, Object leased) {
    Event event = (Event) leased;
    if (inFlight.remove(event) != null) {
      event.leaseEnded = false;
      ready.add(event);
    }
  }

  @Override
  public synchronized void nack(String consumer, Object leased) {
    Event event = (Event) leased;
    if (consumer.equals(inFlight.get(event))) {
      event.nacks++;
      putBack(consumer, event);
    }
  }

  @Override
  public synchronized void commit(String consumer, Object leased) {
    Event event = (Event) leased;
    if (!refusesCommits && inFlight.remove(event, consumer)) {
      committed.add(event);
    }
  }

  @Override
  public long eventId(Object event) {
    return ((Event) event).id;
  }

  @Override
  public long payloadBytes(Object event) throws IOException {
    if (((Event) event).bytes == UNSERIALIZABLE) {
      throw new IOException("cannot serialize");
    }
    return ((Event) event).bytes;
  }

  @Override
  public synchronized long failedAttempts(Object event) {
    return ((Event) event).nacks;
  }
}
