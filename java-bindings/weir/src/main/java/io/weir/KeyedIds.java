package io.weir;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.LongConsumer;

/**
 * The keys of one queue's payloads. An acked event with a key may come again, so its payload stays
 * until the core is past it. Not thread-safe.
 */
final class KeyedIds {
  private final Map<Long, Long> keyOfEvent = new HashMap<>();
  private final Map<Long, NavigableSet<Long>> ackedOfKey = new HashMap<>();

  void add(long eventId, long key) {
    keyOfEvent.put(eventId, key);
  }

  /** Returns null if the event has none. */
  Long keyOf(long eventId) {
    return keyOfEvent.isEmpty() ? null : keyOfEvent.get(eventId);
  }

  void acked(long eventId, Long key) {
    ackedOfKey.computeIfAbsent(key, absent -> new TreeSet<>()).add(eventId);
  }

  /** The event is delivered again, or gone. */
  void forgetAck(long eventId) {
    Long key = keyOf(eventId);
    NavigableSet<Long> acked = key == null ? null : ackedOfKey.get(key);
    if (acked != null && acked.remove(eventId) && acked.isEmpty()) {
      ackedOfKey.remove(key);
    }
  }

  void remove(long eventId) {
    if (!keyOfEvent.isEmpty()) {
      forgetAck(eventId);
      keyOfEvent.remove(eventId);
    }
  }

  /** Passes the key's acked events with smaller ids to {@code remover}, which must remove them. */
  void removeAckedBefore(long eventId, Long key, LongConsumer remover) {
    while (ackedOfKey.containsKey(key) && ackedOfKey.get(key).first() < eventId) {
      remover.accept(ackedOfKey.get(key).first());
    }
  }

  void clear() {
    keyOfEvent.clear();
    ackedOfKey.clear();
  }
}
