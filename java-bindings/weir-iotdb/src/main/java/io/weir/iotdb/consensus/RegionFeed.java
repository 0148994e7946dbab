package io.weir.iotdb.consensus;

import io.weir.Backlog;
import io.weir.HostQueue;
import io.weir.PollRequest;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One Region's queue as Weir's cursor drives it. */
final class RegionFeed implements HostQueue<Object> {

  /** Holds an event for the moment before it is discarded. IoTDB allows no consumer such an id. */
  private static final String OPERATOR = "(operator)";

  private final RegionQueue queue;
  private final QueueStarter starter;
  private final PendingErrors errors;
  private final String label;
  private final Group group;
  private final Consumer<OptionalLong> lostEntries;

  /** The events that have failed or were put back, any of which an operator may ask about. */
  private final Set<Object> troubled =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private final WriteTimes writeTimes = new WriteTimes();
  private volatile OptionalLong oldestMs = OptionalLong.empty();

  RegionFeed(
      RegionQueue queue,
      String label,
      PendingErrors errors,
      Group group,
      Consumer<OptionalLong> lostEntries) {
    this.lostEntries = lostEntries;
    this.label = label;
    this.group = group;
    this.queue = queue;
    this.starter = new QueueStarter(queue, label, group.clock());
    this.errors = errors;
  }

  RegionQueue queue() {
    return queue;
  }

  /** Reads the parts in the order that entries pass them, so one on the move is not missed. */
  @Override
  public void report(Backlog backlog) {
    if (queue.isDormant() && (queue.isLeader() || !queue.knowsLeader())) {
      // Until it wakes, its read index is the WAL's end, whatever its backlog.
      backlog.unknown();
    }
    if (!queue.isLeader()) {
      // What a follower has in memory is its leader's to deliver.
      return;
    }
    OptionalLong inFiles = queue.filling().owedEntries();
    if (!inFiles.isPresent()) {
      backlog.unknown();
    }
    long nextIndex = queue.nextIndex();
    backlog.wal(queue.walIndex(), nextIndex).pending(queue.pending()).buffered(queue.buffered());
    long lingering = queue.lingering() + inFiles.orElse(0);
    long ready = queue.ready();
    backlog.ready(ready);
    long entries = queue.inFlight();
    // While another thread takes an event or puts it back, it is neither ready nor in flight.
    if (ready + entries == 0 && queue.hasUncommittedEvents()) {
      lingering++;
    }
    long events = Math.min(entries, queue.inFlightEvents());
    // What is in flight counts in events, as max-in-flight does. Their other entries are lag that
    // no poll can take, like those that linger.
    backlog.lingering(lingering + entries - events);
    if (events > 0) {
      backlog.inFlight(events).holder(queue.holder());
    }
  }

  @Override
  public Object take(PollRequest request) {
    String consumer = request.consumer();
    Object event = queue.isDormant() ? starter.start(consumer) : queue.poll(consumer);
    if (event != null && queue.isError(event)) {
      errors.add(queue.region(), consumer, event);
      return null;
    }
    return event;
  }

  @Override
  public long sizeBytes(Object event) {
    try {
      return group.frames().sizeOf(queue.payloadBytes(event));
    } catch (IOException unserializable) {
      // The receiver meets the same fault, logs it and nacks this event alone. Thrown from here,
      // it would fail every poll of the owner.
      return group.frames().sizeOf(0);
    }
  }

  @Override
  public long eventId(Object event) {
    return queue.eventId(event);
  }

  @Override
  public int failedAttempts(Object event) {
    long attempts = queue.failedAttempts(event);
    if (attempts > 0) {
      troubled.add(event);
    }
    return (int) Math.min(attempts, Integer.MAX_VALUE - 1);
  }

  @Override
  public boolean putBack(String consumer, Object event) {
    troubled.add(event);
    queue.putBack(consumer, event);
    return true;
  }

  @Override
  public void nack(String consumer, Object event) {
    queue.nack(consumer, event);
  }

  /**
   * Commits the event, because one that is only dropped holds the Region's progress for good. If
   * the host refuses, it stays in flight: put back, it would be judged again by this very poll.
   */
  @Override
  public void discard(String consumer, Object event) {
    commitUnread(consumer, event);
  }

  /** Returns whether the event is gone. */
  private boolean commitUnread(String consumer, Object event) {
    OptionalLong entries = queue.entriesIn(queue.eventId(event));
    queue.commit(consumer, event);
    boolean gone = entries.isPresent() && !queue.entriesIn(queue.eventId(event)).isPresent();
    if (gone) {
      lostEntries.accept(entries);
      noteDiscarded(event);
    }
    return gone;
  }

  private void noteDiscarded(Object event) {
    rowsOf(event)
        .ifPresent(
            rows -> {
              group.hostCounts().countDiscarded(rows);
              Log.warn(
                  label + " gave up event " + queue.eventId(event) + " with its " + rows + " rows");
            });
  }

  private static OptionalLong rowsOf(Object event) {
    return event instanceof CountedRows
        ? OptionalLong.of(((CountedRows) event).weirRows())
        : OptionalLong.empty();
  }

  /** The rows of an event that is blocked or failing. */
  OptionalLong rowsIn(long eventId) {
    return Arrays.stream(troubled.toArray())
        .filter(event -> queue.eventId(event) == eventId)
        .findAny()
        .map(RegionFeed::rowsOf)
        .orElse(OptionalLong.empty());
  }

  @Override
  public void release(String consumer) {
    putBackAll(lease -> lease.consumer.equals(consumer));
  }

  @Override
  public void nackAll(String consumer) {
    nackAll(lease -> lease.consumer.equals(consumer));
  }

  /** The host has dropped its events, and later ones may have their ids. */
  void forgetEvents() {
    troubled.clear();
  }

  /** A follower refuses commits, so its events would stay in flight until their leases end. */
  void releaseAll() {
    putBackAll(lease -> true);
  }

  private void putBackAll(Predicate<RegionQueue.Lease> chosen) {
    queue.leases().stream()
        .filter(chosen)
        .forEach(lease -> queue.putBack(lease.consumer, lease.event));
  }

  /** An event is stamped by its last entry, and the looks go back only to this process's start. */
  void noteAge(OptionalLong lag) {
    if (!queue.isLeader() || !lag.isPresent()) {
      oldestMs = OptionalLong.empty();
      return;
    }
    OptionalLong seen =
        writeTimes.oldestMs(queue.walIndex(), lag.getAsLong(), group.clock().wallMs());
    oldestMs =
        Stream.of(seen, queue.oldestEventMs())
            .filter(OptionalLong::isPresent)
            .mapToLong(OptionalLong::getAsLong)
            .min();
  }

  OptionalLong ageMs() {
    OptionalLong since = oldestMs;
    return since.isPresent()
        ? OptionalLong.of(Math.max(0, group.clock().wallMs() - since.getAsLong()))
        : since;
  }

  long heldBy(String consumer) {
    return queue.leases().stream().filter(lease -> lease.consumer.equals(consumer)).count();
  }

  /** Commits an event that a consumer holds or that is next. Returns whether it is gone. */
  boolean discardUnread(long eventId) {
    Predicate<RegionQueue.Lease> isIt = lease -> queue.eventId(lease.event) == eventId;
    if (queue.leases().stream().noneMatch(isIt)) {
      Object head = queue.poll(OPERATOR);
      if (head != null && queue.isError(head)) {
        errors.add(queue.region(), OPERATOR, head);
      }
    }
    Optional<RegionQueue.Lease> lease = queue.leases().stream().filter(isIt).findAny();
    boolean gone = lease.isPresent() && commitUnread(lease.get().consumer, lease.get().event);
    release(OPERATOR);
    return gone;
  }

  void tend() {
    queue.tend();
    starter.startUnpolled();
  }

  /**
   * The host looks at leases only while it prefetches. A full queue whose Region waits for a
   * handover is not polled, so it would never do so again.
   */
  void endOverdueLeases() {
    nackAll(lease -> lease.ended);
  }

  private void nackAll(Predicate<RegionQueue.Lease> chosen) {
    queue.leases().stream()
        .filter(chosen)
        .forEach(lease -> queue.nack(lease.consumer, lease.event));
  }
}
