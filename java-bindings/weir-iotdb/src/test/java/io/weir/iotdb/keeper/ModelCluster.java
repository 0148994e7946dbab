package io.weir.iotdb.keeper;

import io.weir.iotdb.broker.Subscription;
import io.weir.iotdb.support.FakeClock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One group on a model of the ConfigNode, and DataNodes that act on it as the hooks do. */
final class ModelCluster {
  static final String GROUP = "g";
  static final long TIMEOUT_MS = 10_000;
  static final long EXPIRY_MS = 100_000;

  final Map<String, TopicKind> topics = new HashMap<>();
  final Map<String, Map<String, String>> consumers = new TreeMap<>();
  final List<String> expired = new ArrayList<>();
  final FakeClock clock = new FakeClock();
  int changes;

  /** Changes fail once there have been that many. */
  int failFrom = Integer.MAX_VALUE;

  /** Runs once, just before the next change. */
  Runnable meanwhile = () -> {};

  private final Map<Integer, Node> nodes = new TreeMap<>();
  private final Map<String, Set<String>> subscribers = new TreeMap<>();
  private final Map<String, Long> madeMs = new HashMap<>();

  ModelCluster() {
    topics.put("wal", TopicKind.INCREMENTAL);
    topics.put("pipe", TopicKind.PIPE);
    topics.put("snapshot", TopicKind.SNAPSHOT);
  }

  static Set<String> set(String... names) {
    return new TreeSet<>(Arrays.asList(names));
  }

  static Caller caller(String consumer, String instance) {
    return new Caller(GROUP, consumer, instance, 1000);
  }

  /** Starts a node, which knows only what the ConfigNode has. */
  Node start(int id) {
    Node node = new Node(id);
    nodes.put(id, node);
    node.known.follow(record());
    return node;
  }

  void pass(long ms, Runnable eachRound) {
    for (long end = clock.wallMs() + ms; clock.wallMs() < end; ) {
      clock.advanceMs(Sweep.PERIOD_MS);
      eachRound.run();
      nodes.values().stream().filter(node -> !node.frozen).forEach(Node::round);
    }
  }

  void pass(long ms) {
    pass(ms, () -> {});
  }

  Set<String> subscribed() {
    return subscribers.keySet();
  }

  Set<String> topicsOf(String consumer) {
    return Keeper.topics(record().subscriptionsOf(consumer));
  }

  GroupRecord record() {
    List<SubscriptionRecord> subscriptions = new ArrayList<>();
    subscribers.forEach(
        (topic, ids) ->
            subscriptions.add(
                new SubscriptionRecord(topic, topics.get(topic), madeMs.get(topic), ids)));
    return new GroupRecord(GROUP, false, consumers, subscriptions);
  }

  void join(String consumer, Map<String, String> attributes) {
    if (consumers.put(consumer, attributes) != null) {
      throw new AssertionError(consumer + " exists");
    }
    push();
  }

  void subscribe(String consumer, Set<String> names) {
    require(consumer);
    for (String topic : names) {
      if (!subscribers.containsKey(topic)) {
        madeMs.put(topic, clock.wallMs());
        clock.advanceMs(1);
      }
      subscribers.computeIfAbsent(topic, key -> new HashSet<>()).add(consumer);
    }
    push();
  }

  void unsubscribe(String consumer, Set<String> names) {
    require(consumer);
    leave(consumer, names);
    push();
  }

  void remove(String consumer) {
    require(consumer);
    leave(consumer, topics.keySet());
    consumers.remove(consumer);
    push();
  }

  void dropSubscription(String topic) {
    subscribers.remove(topic);
    push();
  }

  private void require(String consumer) {
    if (!consumers.containsKey(consumer)) {
      throw new AssertionError(consumer + " does not exist");
    }
  }

  private void leave(String consumer, Set<String> names) {
    GroupRecord before = record();
    for (String topic : names) {
      if (subscribers.containsKey(topic)) {
        subscribers.get(topic).remove(consumer);
        if (subscribers.remove(topic, Collections.emptySet()) && before.isExpiring(topic)) {
          expired.add(topic);
        }
      }
    }
  }

  private void push() {
    nodes.values().forEach(node -> node.known.follow(record()));
  }

  /** A DataNode with the agent. */
  final class Node implements Registry, SubscriptionSettings {
    final int id;
    final KnownGroups known = new KnownGroups(this, clock, () -> !this.starting);
    final Keeper keeper = new Keeper(this, known);
    final ReturningConsumers returning = new ReturningConsumers(this, known, keeper);
    final Sweep sweep = new Sweep(this, known, keeper, returning);
    OptionalLong expiryMs = OptionalLong.of(EXPIRY_MS);
    boolean fromBeginning;
    boolean generatesGroup;
    boolean frozen;
    boolean starting;

    Node(int id) {
      this.id = id;
    }

    private void round() {
      try {
        sweep.round();
      } catch (IOException triedAgain) {
        return;
      }
    }

    void open(String consumer, String... names) throws IOException {
      enrol(consumer);
      known.heard(caller(consumer, "1"));
      subscribeAndKeep(consumer, set(names));
    }

    private void enrol(String consumer) {
      Map<String, String> attributes = new HashMap<>();
      Member.mark(attributes, generatesGroup);
      join(consumer, attributes);
    }

    private void subscribeAndKeep(String consumer, Set<String> names) throws IOException {
      Set<String> fresh = keeper.newAmong(GROUP, names);
      ModelCluster.this.subscribe(consumer, names);
      keeper.keep(GROUP, fresh);
    }

    void close(String consumer) throws IOException {
      Set<String> had = keeper.topicsOf(GROUP, consumer);
      keeper.keep(GROUP, set());
      ModelCluster.this.remove(consumer);
      keeper.closed(GROUP, had);
    }

    void leave(String consumer, String topic) throws IOException {
      ModelCluster.this.unsubscribe(consumer, set(topic));
      keeper.unsubscribed(GROUP, set(topic));
    }

    void request(String consumer, String instance) throws IOException {
      Caller caller = caller(consumer, instance);
      known.heard(caller);
      if (returning.isAwaited(caller)) {
        returning.restore(
            caller,
            false,
            new ReturningConsumers.Proxy() {
              @Override
              public void join() {
                enrol(consumer);
              }

              @Override
              public void subscribe(Set<String> names) throws IOException {
                subscribeAndKeep(consumer, names);
              }
            });
      }
    }

    Subscription shown() {
      return known.subscriptions().get(0);
    }

    @Override
    public int nodeId() {
      return id;
    }

    @Override
    public List<GroupRecord> records() {
      return Collections.singletonList(ModelCluster.this.record());
    }

    @Override
    public Optional<TopicKind> kindOf(String topic, boolean tableModel) {
      return Optional.ofNullable(topics.get(topic));
    }

    @Override
    public Map<Integer, Set<String>> askPeers() throws IOException {
      if (nodes.values().stream().anyMatch(node -> node.frozen)) {
        throw new IOException("a node is down");
      }
      return nodes.values().stream()
          .filter(node -> node.id != id)
          .collect(Collectors.toMap(node -> node.id, node -> node.known.overdue()));
    }

    private void change(Runnable change) throws IOException {
      if (changes >= failFrom) {
        throw new IOException("the ConfigNode is down");
      }
      changes++;
      Runnable first = meanwhile;
      meanwhile = () -> {};
      first.run();
      change.run();
    }

    @Override
    public void add(GroupRecord record, String consumer, Map<String, String> attributes)
        throws IOException {
      change(() -> join(consumer, attributes));
    }

    @Override
    public void remove(GroupRecord record, String consumer) throws IOException {
      change(() -> ModelCluster.this.remove(consumer));
    }

    @Override
    public void subscribe(GroupRecord record, String consumer, Set<String> names)
        throws IOException {
      change(() -> ModelCluster.this.subscribe(consumer, names));
    }

    @Override
    public void unsubscribe(GroupRecord record, String consumer, Set<String> names)
        throws IOException {
      change(() -> ModelCluster.this.unsubscribe(consumer, names));
    }

    @Override
    public OptionalLong expiryMs(String group, String topic) {
      return expiryMs;
    }

    @Override
    public boolean startsFromBeginning(String group, String topic) {
      return fromBeginning;
    }

    @Override
    public long timeoutMs(long heartbeatMs) {
      return TIMEOUT_MS;
    }
  }
}
