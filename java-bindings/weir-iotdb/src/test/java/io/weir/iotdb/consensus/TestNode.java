package io.weir.iotdb.consensus;

import io.weir.QueueStatus;
import io.weir.iotdb.broker.Catalog;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.HostFacts;
import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.broker.Poll;
import io.weir.iotdb.losses.LossBook;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.store.PageStore;
import io.weir.iotdb.support.FakeClock;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A DataNode with one consumer group, over the real core. A topic reads the database of its own
 * name.
 */
final class TestNode implements Catalog, AutoCloseable {
  static final int KIB = 1024;
  static final int FRAME = 1024 * KIB;
  static final String GROUP = "g";
  private static final long TIMEOUT_MS = 600_000;

  final FakeClock clock = new FakeClock();
  final Groups groups;
  final Map<String, String> databases = new ConcurrentHashMap<>();
  final AtomicInteger catalogReads = new AtomicInteger();
  final Leaders leaders = new Leaders(this, Runnable::run, clock);
  final PageStore store;
  final Room room;
  final ConsensusTopics topics;
  volatile boolean catalogDown;

  private final int id;
  private final Map<String, List<RegionQueue>> queuesByTopic = new ConcurrentHashMap<>();

  TestNode(int id, String agentOptions) {
    this(id, agentOptions, 1L << 30);
  }

  TestNode(int id, String agentOptions, long heapBytes) {
    AgentOptions options = AgentOptions.parse(agentOptions);
    this.id = id;
    this.groups = new Groups(options, new Defaults(), new LossBook(clock), clock);
    this.store = new PageStore(options.replayMemoryBytes(), options.spillDir(), clock);
    this.room = new Room(store, heapBytes);
    this.topics = new ConsensusTopics(groups, leaders, room);
  }

  void subscribe(String topic) {
    queuesByTopic.putIfAbsent(topic, new CopyOnWriteArrayList<>());
    topics.subscribed(GROUP, topic, topic::equals);
  }

  MemoryQueue bind(String topic, String region) {
    subscribe(topic);
    MemoryQueue queue = new MemoryQueue(region, () -> topic(topic).followHost(region));
    List<RegionQueue> queues = queuesByTopic.get(topic);
    queues.add(queue);
    topics.bound(GROUP, topic, topic::equals, () -> new ArrayList<>(queues));
    return queue;
  }

  void remove(String region) {
    queuesByTopic.values().forEach(all -> all.removeIf(queue -> queue.region().equals(region)));
    topics.regionRemoved(GROUP, region);
  }

  /** Does what the host does on every node when a Region's leader is announced. */
  void announce(String region, int leader) {
    queuesByTopic.values().stream()
        .flatMap(List::stream)
        .filter(queue -> queue.region().equals(region))
        .forEach(queue -> ((MemoryQueue) queue).lead(leader == id));
    topics.leaderChanged(region, leader);
  }

  ConsensusTopic topic(String name) {
    return topics.find(GROUP, name).get();
  }

  Group group() {
    return groups.find(GROUP).get();
  }

  List<Object> poll(String consumer) {
    return poll(consumer, FRAME);
  }

  List<Object> poll(String consumer, long frameBytes) {
    return group().poll(new Poll(consumer, frameBytes, TIMEOUT_MS, clock), queuesByTopic.keySet());
  }

  /** Lets that time pass, and does what the agent does each second. */
  void pass(long ms) {
    clock.advanceMs(ms);
    groups.tick();
  }

  QueueStatus status(String topic, String region) {
    return topic(topic).status(region).get();
  }

  /** Adds how many of the topic's Regions each consumer owns here. */
  Map<String, Integer> addLoads(String topic, Map<String, Integer> loads) {
    for (QueueStatus queue : group().broker().status()) {
      if (queue.topic().equals(topic)) {
        queue.owner().ifPresent(owner -> loads.merge(owner, 1, Integer::sum));
      }
    }
    return loads;
  }

  @Override
  public int localNodeId() {
    return id;
  }

  @Override
  public Map<String, String> databasesByRegion() throws IOException {
    catalogReads.incrementAndGet();
    if (catalogDown) {
      throw new IOException("no ConfigNode");
    }
    return new HashMap<>(databases);
  }

  @Override
  public void close() {
    queuesByTopic.values().forEach(List::clear);
    topics.groupDropped(GROUP);
  }

  private final class Defaults implements HostFacts {
    @Override
    public Duration lease() {
      return Duration.ofMinutes(10);
    }

    @Override
    public Optional<Duration> consumerTimeout() {
      return Optional.empty();
    }

    @Override
    public Set<String> subscribedTopics(String group, String consumer) {
      return queuesByTopic.keySet();
    }
  }
}
