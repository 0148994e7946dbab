package io.weir.iotdb.consensus;

import java.util.AbstractMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The errors that a topic's queues gave in place of events, until their consumers have them. Such
 * an error is not in flight, and one about an unreadable WAL comes only once, so it cannot be put
 * back.
 */
final class PendingErrors {
  private final Map<String, Map.Entry<String, Object>> byRegion = new ConcurrentHashMap<>();

  void add(String region, String consumer, Object error) {
    byRegion.put(region, new AbstractMap.SimpleImmutableEntry<>(consumer, error));
  }

  Optional<Object> take(String consumer) {
    return byRegion.entrySet().stream()
        .filter(waiting -> waiting.getValue().getKey().equals(consumer))
        .findAny()
        .filter(waiting -> byRegion.remove(waiting.getKey(), waiting.getValue()))
        .map(waiting -> waiting.getValue().getValue());
  }

  void forget(String region) {
    byRegion.remove(region);
  }
}
