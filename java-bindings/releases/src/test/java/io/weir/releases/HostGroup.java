package io.weir.releases;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * A consumer group in a release's real broker, as the tests see it from outside its class loader.
 *
 * <p>Sizes and budgets are in units of some hundred bytes. A consumer's frame is a ninth larger
 * than its budget.
 */
public interface HostGroup extends AutoCloseable {
  /** A Region's queue for a topic, which is "a" or "b". */
  interface Queue {
    /** Seals one event of each size, with one row of one device. Their times count from 1. */
    void write(int... sizes);

    /** Leaves the error that the host's reader leaves at a WAL that it cannot read. */
    void failToRead(String message);

    boolean isActive();

    /** What {@code SHOW SUBSCRIPTIONS} is given. */
    long publishedLag();

    /** How many events it has, and how many of those still have their rows. */
    List<Integer> eventsAndThoseWithRows();

    /** The node ceases to lead the Region. */
    void follow();
  }

  /** A message in a response. */
  interface Event {
    /** For each write its topic, Region and number, as in "a1#2"; or "error: " and the message. */
    List<String> names();

    int region();
  }

  /** Binds a queue, and tells the node that it leads the Region. */
  Queue bind(String topic, int region);

  void unbindByRegion(int region);

  /** Undoes a subscribe, but for those Regions. */
  void rollBack(String topic, int... kept);

  void setConfigNodeReachable(boolean reachable);

  List<Event> poll(String consumer, int budget, String... topics);

  void commit(String consumer, List<Event> events);

  void nack(String consumer, List<Event> events);

  void leave(String consumer);

  /** The consumer of each Region that has one. */
  Map<Integer, String> owners(String topic);

  /** The lag of each of that topic's Regions that Weir knows of. */
  Map<Integer, OptionalLong> lagsInWeir(String topic);

  @Override
  void close();
}
