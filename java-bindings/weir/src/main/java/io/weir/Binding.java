package io.weir;

import static io.weir.Arguments.present;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/**
 * The Java side of one queue: the host's queue, or the payloads of a built-in one. Its monitor
 * keeps those payloads in step with offers and seeks.
 */
final class Binding<E> {
  enum Returned {
    PUT_BACK,
    SENT,
    NACKED
  }

  /** The native method that puts one event at a certain place of a queue. */
  interface Entrance {
    void offer(long group, long now, long queue, long id, long size, long entries, long timestamp);
  }

  final long id;
  final String topic;
  final String region;

  /** Null for a built-in queue. */
  final HostQueue<E> host;

  /** Hold the monitor to use it. */
  final Payloads<E> events = new Payloads<>();

  private long lastEventId;

  /** What each task threw when it was last tried. It is replaced, never changed. */
  private volatile Map<Faults.Task, Throwable> faults = Collections.emptyMap();

  Binding(long id, String topic, String region, HostQueue<E> host) {
    this.id = id;
    this.topic = topic;
    this.region = region;
    this.host = host;
  }

  /** Returns whether the queue was sound until now. */
  synchronized boolean failed(Faults.Task task, Throwable cause) {
    boolean wasSound = faults.isEmpty();
    Map<Faults.Task, Throwable> more = new EnumMap<>(Faults.Task.class);
    more.putAll(faults);
    more.put(task, cause);
    faults = more;
    return wasSound;
  }

  void worked(Faults.Task task) {
    if (!faults.isEmpty()) {
      synchronized (this) {
        Map<Faults.Task, Throwable> fewer = new EnumMap<>(Faults.Task.class);
        fewer.putAll(faults);
        fewer.remove(task);
        // A release is not tried again, so its fault ends when the queue next delivers.
        if (task == Faults.Task.DELIVER) {
          fewer.remove(Faults.Task.RELEASE);
        }
        faults = fewer;
      }
    }
  }

  /** Returns null if the queue is sound. */
  Throwable fault() {
    return faults.values().stream().findFirst().orElse(null);
  }

  /**
   * Gives a taken event back to the host's queue, or else nacks it unless it is to be sent.
   *
   * @param sendInstead asked if the queue cannot take the event back
   */
  Returned giveBack(String consumer, E event, BooleanSupplier sendInstead) {
    if (host.putBack(consumer, event)) {
      return Returned.PUT_BACK;
    }
    if (sendInstead.getAsBoolean()) {
      return Returned.SENT;
    }
    host.nack(consumer, event);
    return Returned.NACKED;
  }

  /** Keeps the event, and has its descriptor offered under the id that it returns. */
  synchronized long keep(Offer<E> one, Entrance entrance, long group, long now) {
    long eventId = lastEventId + 1;
    // Kept before it is offered: once the core has it, nothing may fail.
    events.put(eventId, present(one, "an offer").event);
    try {
      entrance.offer(group, now, id, eventId, one.sizeBytes, one.entries, one.timestampMillis);
    } catch (WeirException refused) {
      events.remove(eventId);
      throw refused;
    }
    lastEventId = eventId;
    return eventId;
  }

  /** As {@link #keep}, at the queue's end: all events, or none. Returns the id of the first. */
  synchronized long keepAll(List<Offer<E>> offers, long group, long now) {
    long first = lastEventId + 1;
    EventBatch batch = new EventBatch(offers.size());
    try {
      for (Offer<E> one : offers) {
        long eventId = first + batch.size();
        batch.add(eventId, present(one, "an offer").sizeBytes, one.entries, one.timestampMillis);
        events.put(eventId, one.event);
      }
      Native.offer(group, now, id, batch.words, batch.size());
    } catch (WeirException refused) {
      LongStream.range(first, first + batch.size()).forEach(events::remove);
      throw refused;
    }
    lastEventId += batch.size();
    return first;
  }

  /** Returns null if there is none. */
  synchronized E event(long eventId) {
    return events.get(eventId);
  }

  /** Returns null if there was none. */
  synchronized E removeEvent(long eventId) {
    return events.remove(eventId);
  }

  /** Forgets all payloads, and returns them in the order of their offers. */
  synchronized List<E> dropEvents() {
    return events.removeAll();
  }
}
