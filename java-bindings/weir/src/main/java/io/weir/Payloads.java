package io.weir;

import static io.weir.Arguments.present;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * The events of a built-in queue, and the ids that they get. Its monitor keeps them in step with
 * the core's offers and seeks.
 *
 * <p>After a seek the host may use its ids again. So whoever gets an id from the core outside the
 * monitor first notes the {@link #era}, and then asks whether the queue has been emptied since.
 */
final class Payloads<E> {
  /** One for all queues, since an ack learns only from the core which queue it is about. */
  private static final AtomicLong ERA = new AtomicLong();

  /** Stands in place of an event that has a key. */
  private static final class Keyed {
    final long key;
    final Object event;

    Keyed(long key, Object event) {
      this.key = key;
      this.event = event;
    }
  }

  private final EventsById<Object> events = new EventsById<>();
  private final EarlyAcks earlyAcks = new EarlyAcks();
  private final long queue;

  /** What an offer that names no id gets. */
  private long nextId = 1;

  /** The least that an offer at the queue's end may name. */
  private long leastId;

  private long emptiedInEra;

  Payloads(long queue) {
    this.queue = queue;
  }

  static long era() {
    return ERA.get();
  }

  /** Keeps the event, and offers its descriptor at that place, under the id that it returns. */
  synchronized long offer(Offer<E> one, int place, long group, long now) {
    boolean atEnd = place == Native.OFFER_LAST;
    if (present(one, "an offer").key != null) {
      if (!atEnd) {
        throw new InvalidArgumentException("an event with a key goes at the end");
      }
      return offerAll(Collections.singletonList(one), group, now);
    }
    long id = idFor(one, nextId, atEnd ? leastId : 0);
    // Kept before it is offered: once the core has it, nothing may fail.
    events.put(id, one.event);
    try {
      Native.offerOne(
          group, now, queue, place, id, one.sizeBytes, one.entries, one.timestampMillis);
    } catch (WeirException refused) {
      removeLocked(id);
      throw refused;
    }
    if (atEnd || one.id == Offer.NO_ID) {
      nextId = id + 1;
      leastId = nextId;
    }
    return id;
  }

  /** As {@link #offer}, at the queue's end: all events, or none. Returns the id of the first. */
  synchronized long offerAll(List<Offer<E>> offers, long group, long now) {
    EventBatch batch = new EventBatch(offers.size());
    boolean hasKeys = !offers.isEmpty() && present(offers.get(0), "an offer").key != null;
    long[] keys = hasKeys ? new long[offers.size()] : null;
    long next = nextId;
    long least = leastId;
    try {
      for (Offer<E> one : offers) {
        long id = idFor(present(one, "an offer"), next, least);
        if ((one.key != null) != hasKeys) {
          throw new InvalidArgumentException("all events of one offer have keys, or none has");
        } else if (hasKeys) {
          keys[batch.size()] = one.key;
        }
        batch.addChecked(id, one.sizeBytes, one.entries, one.timestampMillis);
        events.put(id, hasKeys ? new Keyed(one.key, one.event) : one.event);
        next = id + 1;
        least = next;
      }
      if (keys == null) {
        Native.offer(group, now, queue, batch.words, batch.size());
      } else {
        Native.offerKeyed(group, now, queue, batch.words, keys, batch.size());
      }
    } catch (WeirException refused) {
      for (int index = 0; index < batch.size(); index++) {
        removeLocked(batch.id(index));
      }
      throw refused;
    }
    nextId = next;
    leastId = least;
    return offers.isEmpty() ? next : batch.id(0);
  }

  /** Returns null if there is none. */
  synchronized E get(long eventId) {
    return eventIn(events.get(eventId));
  }

  /** Returns the event that was discarded, or null if there was none. */
  synchronized E remove(long eventId, long group) {
    return settle(eventId, /* isEarly= */ false, group);
  }

  /** Takes the key's unsettled events out of the core, and returns them in order. */
  synchronized List<E> withdrawKey(long key, long group, long now) {
    List<E> withdrawn = new ArrayList<>();
    for (long eventId : Native.withdrawKey(group, now, queue, key)) {
      withdrawn.add(removeLocked(eventId));
    }
    return withdrawn;
  }

  /**
   * Returns the event that was acked, likewise.
   *
   * @param isEarly whether the core still has it, so that it may come again
   */
  synchronized E acked(long eventId, boolean isEarly, long group, long era) {
    return ackedLocked(eventId, isEarly, group, era);
  }

  /** As {@link #acked}, for one who holds the monitor over many events. */
  E ackedLocked(long eventId, boolean isEarly, long group, long era) {
    return wasEmptiedSinceLocked(era) ? null : settle(eventId, isEarly, group);
  }

  boolean wasEmptiedSinceLocked(long era) {
    return emptiedInEra > era;
  }

  /** Returns the event that is being delivered, for one who holds the monitor. */
  E deliveredLocked(long eventId) {
    return forgetAck(eventId, events.get(eventId));
  }

  private E settle(long eventId, boolean isEarly, long group) {
    Object held = isEarly ? events.get(eventId) : events.remove(eventId);
    if (held instanceof Keyed) {
      long key = ((Keyed) held).key;
      if (isEarly) {
        earlyAcks.add(key, eventId);
      } else {
        earlyAcks.forget(key, eventId);
      }
      // Even an early one may be settled by now, if another thread has acked the one before it.
      if (earlyAcks.has(key)) {
        removeSettled(key, group);
      }
    }
    return eventIn(held);
  }

  private void removeSettled(long key, long group) {
    OptionalLong first;
    try {
      first = SharedWords.ask(shared -> Native.firstUnsettled(group, queue, key, shared));
    } catch (UnknownIdException removed) {
      // Whoever is removing the queue takes its payloads.
      return;
    }
    earlyAcks.removeBefore(key, first.orElse(Long.MAX_VALUE), this::removeLocked);
  }

  private long idFor(Offer<E> one, long counted, long least) {
    long id = one.id == Offer.NO_ID ? counted : one.id;
    if (id < least) {
      throw new InvalidArgumentException(
          "the id " + id + " follows " + (least - 1) + ", but ids must rise until the next seek");
    } else if (id == Long.MAX_VALUE) {
      throw new LimitExceededException("an event's id must be below " + id);
    } else if (events.get(id) != null) {
      throw new AlreadyExistsException("the queue still holds an event with the id " + id);
    }
    return id;
  }

  private E removeLocked(long eventId) {
    return forgetAck(eventId, events.remove(eventId));
  }

  private E forgetAck(long eventId, Object held) {
    if (held instanceof Keyed) {
      earlyAcks.forget(((Keyed) held).key, eventId);
    }
    return eventIn(held);
  }

  @SuppressWarnings("unchecked") // Nothing but an E is offered.
  private E eventIn(Object held) {
    return (E) (held instanceof Keyed ? ((Keyed) held).event : held);
  }

  /** Follows the core's seek or the like. Returns the events in the order of their ids. */
  synchronized List<E> removeAll() {
    emptiedInEra = ERA.incrementAndGet();
    leastId = 0;
    earlyAcks.clear();
    return events.removeAll().stream().map(this::eventIn).collect(Collectors.toList());
  }
}
