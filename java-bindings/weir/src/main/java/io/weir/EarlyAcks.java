package io.weir;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.LongConsumer;

/**
 * One queue's events that were acked before an earlier one of their key. They may come again, so
 * their payloads stay until the core is past them. Not thread-safe.
 */
final class EarlyAcks {
  private final Map<Long, NavigableSet<Long>> idsOfKey = new HashMap<>();

  void add(long key, long eventId) {
    idsOfKey.computeIfAbsent(key, absent -> new TreeSet<>()).add(eventId);
  }

  boolean has(long key) {
    return !idsOfKey.isEmpty() && idsOfKey.containsKey(key);
  }

  /** The event is delivered again, or gone. */
  void forget(long key, long eventId) {
    if (has(key) && idsOfKey.get(key).remove(eventId) && idsOfKey.get(key).isEmpty()) {
      idsOfKey.remove(key);
    }
  }

  /** Passes the key's events with smaller ids to {@code remover}, which must forget them. */
  void removeBefore(long key, long eventId, LongConsumer remover) {
    while (has(key) && idsOfKey.get(key).first() < eventId) {
      remover.accept(idsOfKey.get(key).first());
    }
  }

  void clear() {
    idsOfKey.clear();
  }
}
