package io.weir;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * The events of a built-in queue, by their ids. Those count up, so neighbours share an array. The
 * monitor of its {@link Binding} guards it.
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
  private Chunk<E> latest;

  void put(long eventId, E event) {
    Chunk<E> chunk = chunkOf(eventId);
    if (chunk == null) {
      chunk = new Chunk<>(eventId / CHUNK_EVENTS);
      chunks.put(chunk.number, chunk);
    }
    chunk.events[indexOf(eventId)] = event;
    chunk.held++;
  }

  /** Returns null if there is none. */
  E get(long eventId) {
    Chunk<E> chunk = chunkOf(eventId);
    return chunk == null ? null : chunk.events[indexOf(eventId)];
  }

  /** Returns null if there was none. */
  E remove(long eventId) {
    E event = get(eventId);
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
  List<E> removeAll() {
    List<E> all = new ArrayList<>();
    for (Chunk<E> chunk : new TreeMap<>(chunks).values()) {
      Arrays.stream(chunk.events).filter(Objects::nonNull).forEach(all::add);
    }
    chunks.clear();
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
