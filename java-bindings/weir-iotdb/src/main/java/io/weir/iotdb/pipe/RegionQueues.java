package io.weir.iotdb.pipe;

import io.weir.Broker;
import io.weir.Offer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeSet;

/** Keeps one of Weir's built-in queues for each Region that feeds a topic or still has events. */
final class RegionQueues {
  /** Where in its Region's queue an event goes. */
  enum Spot {
    /** It continues an event that is settled. */
    FIRST,
    /** It continues an event in flight, which must stay ahead of it after a nack. */
    NEXT,
    LAST
  }

  private final Broker<Object> broker;
  private final String topic;

  /** The Regions that have a queue, and how many events each has that the host has not freed. */
  private final Map<Integer, Integer> eventsByRegion = new HashMap<>();

  private Map<Integer, Integer> regionsByNode;
  private boolean closed;

  RegionQueues(Broker<Object> broker, String topic) {
    this.broker = broker;
    this.topic = topic;
  }

  static String name(int region) {
    return "DataRegion[" + region + "]";
  }

  synchronized void offer(PipeEvent event, long sizeBytes, int entries, Spot spot) {
    if (closed) {
      return;
    }
    open(event.region());
    if (spot == Spot.FIRST) {
      broker.offerFirst(topic, name(event.region()), event, sizeBytes, entries);
    } else if (spot == Spot.NEXT) {
      broker.offerNext(
          topic, name(event.region()), Offer.<Object>of(event, sizeBytes).withEntries(entries));
    } else {
      broker.offer(topic, name(event.region()), event, sizeBytes, entries);
    }
    // Last, since a refused offer is made again.
    hold(event);
  }

  /** Counts an event against its Region, until it is {@link #settled}. */
  synchronized void hold(PipeEvent event) {
    if (!closed) {
      open(event.region());
      eventsByRegion.merge(event.region(), 1, Integer::sum);
    }
  }

  synchronized void settled(PipeEvent event) {
    eventsByRegion.computeIfPresent(event.region(), (region, events) -> events - 1);
  }

  /** Tells Weir what waits in the host, and which Regions have come and gone. */
  synchronized void update(Map<Integer, Long> waitingEntries) {
    if (closed) {
      return;
    }
    new TreeSet<>(waitingEntries.keySet()).forEach(this::open);
    for (int region : new ArrayList<>(eventsByRegion.keySet())) {
      if (waitingEntries.containsKey(region) || eventsByRegion.get(region) > 0) {
        broker.setUnoffered(
            topic, name(region), OptionalLong.of(waitingEntries.getOrDefault(region, 0L)));
      } else {
        broker.removeQueue(topic, name(region));
        eventsByRegion.remove(region);
      }
    }
  }

  /** Tells Weir that nobody knows what waits in the host. */
  synchronized void forgetWaiting() {
    if (!closed) {
      eventsByRegion
          .keySet()
          .forEach(region -> broker.setUnoffered(topic, name(region), OptionalLong.empty()));
    }
  }

  /** Tells Weir which nodes lead the topic's Regions, if that has changed. */
  synchronized void report(SourceQueue.Spread spread) {
    if (!closed && !spread.regionsByNode.equals(regionsByNode)) {
      broker.setLeaders(topic, spread.localNode, spread.regionsByNode);
      regionsByNode = spread.regionsByNode;
    }
  }

  private void open(int region) {
    if (!eventsByRegion.containsKey(region)) {
      broker.addQueue(topic, name(region));
      eventsByRegion.put(region, 0);
    }
  }

  synchronized void close() {
    closed = true;
  }
}
