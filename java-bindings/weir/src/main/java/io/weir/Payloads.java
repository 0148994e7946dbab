package io.weir;

import static io.weir.Arguments.present;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * The events of a built-in queue, by their ids. Those count up, so neighbours share an array. Its
 * monitor keeps them in step with the core's offers and seeks.
 */
final class Payloads<E> {
  private static final int CHUNK_EVENTS = 64;

  private static final class Chunk<E> {
    final long number;

    @SuppressWarnings("unchecked") // Nothing but an E is put in.
    final E[] events = (E[]) new Object[CHUNK_EVENTS];

    int held;

    Chunk(long number) {
      this.number = number;
    }
  }

  private final Map<Long, Chunk<E>> chunks = new HashMap<>();
  private final KeyedIds keyed = new KeyedIds();
  private final long queue;
  private Chunk<E> latest;
  private long lastEventId;

  Payloads(long queue) {
    this.queue = queue;
  }

  /** Keeps the event, and offers its descriptor at that place, under the id that it returns. */
  synchronized long offer(Offer<E> one, int place, long group, long now) {
    if (present(one, "an offer").key != null) {
      throw new InvalidArgumentException("an event with a key goes at the end, with offerAll");
    }
    long id = lastEventId + 1;
    // Kept before it is offered: once the core has it, nothing may fail.
    put(id, one.event);
    try {
      Native.offerOne(
          group, now, queue, place, id, one.sizeBytes, one.entries, one.timestampMillis);
    } catch (WeirException refused) {
      removeLocked(id);
      throw refused;
    }
    lastEventId = id;
    return id;
  }

  /** As {@link #offer}, at the queue's end: all events, or none. Returns the id of the first. */
  synchronized long offerAll(List<Offer<E>> offers, long group, long now) {
    long first = lastEventId + 1;
    EventBatch batch = new EventBatch(offers.size());
    boolean hasKeys = !offers.isEmpty() && present(offers.get(0), "an offer").key != null;
    long[] keys = hasKeys ? new long[offers.size()] : null;
    try {
      for (Offer<E> one : offers) {
        long id = first + batch.size();
        batch.add(id, present(one, "an offer").sizeBytes, one.entries, one.timestampMillis);
        put(id, one.event);
        if ((one.key == null) != (keys == null)) {
          throw new InvalidArgumentException("all events of one offer have keys, or none has");
        } else if (keys != null) {
          keys[batch.size() - 1] = one.key;
          keyed.add(id, one.key);
        }
      }
      if (keys == null) {
        Native.offer(group, now, queue, batch.words, batch.size());
      } else {
        Native.offerKeyed(group, now, queue, batch.words, keys, batch.size());
      }
    } catch (WeirException refused) {
      LongStream.range(first, first + batch.size()).forEach(this::removeLocked);
      throw refused;
    }
    lastEventId += batch.size();
    return first;
  }

  /** Returns null if there is none. */
  synchronized E get(long eventId) {
    return getLocked(eventId);
  }

  /** Returns the event that was discarded, or null if there was none. */
  synchronized E remove(long eventId, long group) {
    Long key = keyed.keyOf(eventId);
    E event = removeLocked(eventId);
    if (key != null) {
      removeSettled(key, group);
    }
    return event;
  }

  /** Takes the key's unsettled events out of the core, and returns them in order. */
  synchronized List<E> withdrawKey(long key, long group, long now) {
    List<E> withdrawn = new ArrayList<>();
    for (long eventId : Native.withdrawKey(group, now, queue, key)) {
      withdrawn.add(removeLocked(eventId));
    }
    return withdrawn;
  }

  /** Returns the event that was acked, likewise. It is kept while it may come again. */
  synchronized E acked(long eventId, long group) {
    return ackedLocked(eventId, group);
  }

  /** As {@link #acked}, for one who holds the monitor over many events. */
  E ackedLocked(long eventId, long group) {
    Long key = keyed.keyOf(eventId);
    if (key == null) {
      return removeLocked(eventId);
    }
    E event = getLocked(eventId);
    keyed.acked(eventId, key);
    removeSettled(key, group);
    return event;
  }

  /** Returns the event that is being delivered, for one who holds the monitor. */
  E deliveredLocked(long eventId) {
    keyed.forgetAck(eventId);
    return getLocked(eventId);
  }

  private void removeSettled(Long key, long group) {
    long[] first;
    try {
      first = Native.firstUnsettled(group, queue, key);
    } catch (UnknownIdException removed) {
      // Whoever is removing the queue takes its payloads.
      return;
    }
    keyed.removeAckedBefore(first.length == 0 ? Long.MAX_VALUE : first[0], key, this::removeLocked);
  }

  private void put(long eventId, E event) {
    Chunk<E> chunk = chunkOf(eventId);
    if (chunk == null) {
      chunk = new Chunk<>(eventId / CHUNK_EVENTS);
      chunks.put(chunk.number, chunk);
    }
    chunk.events[indexOf(eventId)] = event;
    chunk.held++;
  }

  private E getLocked(long eventId) {
    Chunk<E> chunk = chunkOf(eventId);
    return chunk == null ? null : chunk.events[indexOf(eventId)];
  }

  private E removeLocked(long eventId) {
    keyed.remove(eventId);
    E event = getLocked(eventId);
    if (event != null) {
      latest.events[indexOf(eventId)] = null;
      if (--latest.held == 0) {
        chunks.remove(latest.number);
        latest = null;
      }
    }
    return event;
  }

  /** Returns them in the order of their ids. */
  synchronized List<E> removeAll() {
    List<E> all = new ArrayList<>();
    for (Chunk<E> chunk : new TreeMap<>(chunks).values()) {
      Arrays.stream(chunk.events).filter(Objects::nonNull).forEach(all::add);
    }
    chunks.clear();
    keyed.clear();
    latest = null;
    return all;
  }

  private Chunk<E> chunkOf(long eventId) {
    if (latest == null || latest.number != eventId / CHUNK_EVENTS) {
      latest = chunks.get(eventId / CHUNK_EVENTS);
    }
    return latest;
  }

  private static int indexOf(long eventId) {
    return (int) eventId & (CHUNK_EVENTS - 1);
  }
}
