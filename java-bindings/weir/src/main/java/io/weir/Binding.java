package io.weir;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The Java side of one queue: the host's queue, or the payloads of a built-in one. Its monitor
 * keeps those payloads in step with offers and seeks.
 */
final class Binding<E> {
  final long id;
  final String topic;
  final String region;

  /** Null for a built-in queue. */
  final HostQueue<E> host;

  final Map<Long, E> events = new ConcurrentHashMap<>();
  long lastEventId;

  Binding(long id, String topic, String region, HostQueue<E> host) {
    this.id = id;
    this.topic = topic;
    this.region = region;
    this.host = host;
  }

  /** Forgets all payloads, and returns them in the order of their offers. */
  List<E> dropEvents() {
    List<E> dropped = new ArrayList<>();
    for (Long eventId : new TreeMap<>(events).keySet()) {
      // An ack that races with this gets the event, or this does, never both.
      E event = events.remove(eventId);
      if (event != null) {
        dropped.add(event);
      }
    }
    return dropped;
  }
}
