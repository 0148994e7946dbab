package io.weir;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A map of events by id, in which neighbours share an array. Not thread-safe. */
final class EventsById<E> {
  private static final int CHUNK_BITS = 6;
  private static final int CHUNK_EVENTS = 1 << CHUNK_BITS;

  /** Ids that lie further apart, such as offsets in bytes, would leave the arrays nearly empty. */
  private static final int WIDEST_STEP = 8;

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
  private final Map<Long, E> scattered = new HashMap<>();
  private Chunk<E> latest;
  private long lastPut;
  private long highest = -1;

  /** The id must be free. */
  void put(long id, E event) {
    if (Math.abs(id - lastPut) > WIDEST_STEP) {
      scattered.put(id, event);
    } else {
      if (chunkOf(id) == null) {
        latest = new Chunk<>(id >> CHUNK_BITS);
        chunks.put(latest.number, latest);
      }
      latest.events[indexOf(id)] = event;
      latest.held++;
    }
    lastPut = id;
    highest = Math.max(highest, id);
  }

  /** Returns null if there is none. */
  E get(long id) {
    if (id > highest) {
      return null;
    }
    E event = inChunk(id);
    return event != null || scattered.isEmpty() ? event : scattered.get(id);
  }

  /** Returns null if there was none. */
  E remove(long id) {
    E event = inChunk(id);
    if (event == null) {
      return scattered.remove(id);
    }
    latest.events[indexOf(id)] = null;
    if (--latest.held == 0) {
      chunks.remove(latest.number);
      latest = null;
    }
    return event;
  }

  /** Returns them in the order of their ids. */
  List<E> removeAll() {
    Map<Long, E> all = new TreeMap<>(scattered);
    for (Chunk<E> chunk : chunks.values()) {
      for (int index = 0; index < CHUNK_EVENTS; index++) {
        if (chunk.events[index] != null) {
          all.put(chunk.number * CHUNK_EVENTS + index, chunk.events[index]);
        }
      }
    }
    chunks.clear();
    scattered.clear();
    latest = null;
    highest = -1;
    return new ArrayList<>(all.values());
  }

  private E inChunk(long id) {
    Chunk<E> chunk = chunkOf(id);
    return chunk == null ? null : chunk.events[indexOf(id)];
  }

  private Chunk<E> chunkOf(long id) {
    if (latest == null || latest.number != id >> CHUNK_BITS) {
      latest = chunks.get(id >> CHUNK_BITS);
    }
    return latest;
  }

  private static int indexOf(long id) {
    return (int) id & (CHUNK_EVENTS - 1);
  }
}
