package example;

import io.weir.Backlog;
import io.weir.Broker;
import io.weir.Budget;
import io.weir.HostQueue;
import io.weir.PollRequest;
import io.weir.Storage;
import io.weir.TopicMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** A server's own broker class, which keeps its queues and leaves every decision to Weir. */
public final class DirectBroker implements AutoCloseable {
  /** Room in a frame for all that is not events. */
  private static final long ENVELOPE_BYTES = 24;

  // snippet: broker
  private final Broker<Batch> weir = Broker.<Batch>builder().build();
  private final Map<List<String>, RegionQueue> queues = new ConcurrentHashMap<>();

  synchronized void bind(RegionQueue queue) {
    if (!weir.hasTopic(queue.topic)) {
      weir.addTopic(queue.topic, TopicMode.EXCLUSIVE, Storage.HOST);
    }
    queues.put(Arrays.asList(queue.topic, queue.region), queue);
    weir.bind(queue.topic, queue.region, queue);
  }

  List<Batch> poll(String consumer, Set<String> topics, long frameBytes) {
    Budget budget = Budget.nineTenthsOf(frameBytes).withHardLimit(frameBytes - ENVELOPE_BYTES);
    return weir.poll(consumer, topics, budget).events();
  }

  void commit(String consumer, Batch batch) {
    if (queues.get(Arrays.asList(batch.topic, batch.region)).commit(consumer, batch.index)) {
      weir.committed(batch.topic, batch.region, batch.index);
    }
  }

  OptionalLong lag() {
    return weir.lag();
  }

  void closeConsumer(String consumer) {
    weir.leave(consumer);
  }

  // end snippet

  @Override
  public void close() {
    weir.close();
  }

  /** The server's event type. */
  static final class Batch {
    final String topic;
    final String region;
    final long index;
    final long sizeBytes;

    Batch(String topic, String region, long index, long sizeBytes) {
      this.topic = topic;
      this.region = region;
      this.index = index;
      this.sizeBytes = sizeBytes;
    }
  }

  /** The server's queue of one Region: a log that is read on demand, and what is out of it. */
  static final class RegionQueue implements HostQueue<Batch> {
    final String topic;
    final String region;
    private final List<Batch> log = new ArrayList<>();
    private final NavigableMap<Long, Batch> returned = new TreeMap<>();
    private final NavigableMap<Long, Batch> inFlight = new TreeMap<>();
    private int read;
    private String holder;

    RegionQueue(String topic, String region, long... sizes) {
      this.topic = topic;
      this.region = region;
      Arrays.stream(sizes).forEach(size -> log.add(new Batch(topic, region, log.size() + 1, size)));
    }

    synchronized boolean commit(String consumer, long index) {
      return consumer.equals(holder) && inFlight.remove(index) != null;
    }

    // snippet: queue
    @Override
    public synchronized void report(Backlog backlog) {
      backlog.ready(returned.size()).inFlight(inFlight.size()).holder(holder);
      backlog.wal(/* currentIndex= */ log.size(), /* nextIndexToRead= */ read + 1L);
    }

    @Override
    public synchronized Batch take(PollRequest request) {
      if (returned.isEmpty() && read == log.size()) {
        return null;
      }
      Batch batch = returned.isEmpty() ? log.get(read++) : returned.pollFirstEntry().getValue();
      inFlight.put(batch.index, batch);
      holder = request.consumer();
      return batch;
    }

    @Override
    public long sizeBytes(Batch batch) {
      return batch.sizeBytes;
    }

    @Override
    public long eventId(Batch batch) {
      return batch.index;
    }

    @Override
    public synchronized boolean putBack(String consumer, Batch batch) {
      inFlight.remove(batch.index);
      returned.put(batch.index, batch);
      return true;
    }

    @Override
    public void nack(String consumer, Batch batch) {
      putBack(consumer, batch); // this queue counts no failures
    }

    @Override
    public synchronized void release(String consumer) {
      if (consumer.equals(holder)) {
        returned.putAll(inFlight);
        inFlight.clear();
      }
    }
    // end snippet
  }

  /** Runs the broker through a deferral, an oversized event and a close, and checks each result. */
  public static void main(String[] args) {
    Set<String> topics = Collections.singleton("orders");
    try (DirectBroker broker = new DirectBroker()) {
      broker.bind(new RegionQueue("orders", "region-1", 600, 950));
      broker.bind(new RegionQueue("orders", "region-2", 600));
      expect("lag before any poll", OptionalLong.of(3), broker.lag());

      List<Batch> first = broker.poll("alice", topics, 1_000);
      expect("one event fits", "[region-1#1]", names(first));
      broker.commit("alice", first.get(0));
      expect(
          "the deferred one is next", "[region-2#1]", names(broker.poll("alice", topics, 1_000)));

      broker.closeConsumer("alice");
      List<Batch> rest = new ArrayList<>(broker.poll("bob", topics, 1_000));
      rest.addAll(broker.poll("bob", topics, 1_000));
      expect("nothing is lost by a close", "[region-1#2, region-2#1]", names(rest));
      rest.forEach(batch -> broker.commit("bob", batch));
      expect("lag after all commits", OptionalLong.of(0), broker.lag());
    }
  }

  private static String names(List<Batch> batches) {
    return Arrays.toString(
        batches.stream().map(batch -> batch.region + "#" + batch.index).toArray());
  }

  private static void expect(String what, Object expected, Object actual) {
    if (!expected.equals(actual)) {
      throw new AssertionError(what + ": expected " + expected + ", got " + actual);
    }
    System.out.println(what + ": " + actual);
  }
}
