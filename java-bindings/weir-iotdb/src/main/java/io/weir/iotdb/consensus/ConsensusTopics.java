package io.weir.iotdb.consensus;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.support.Chore;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The consensus topics of all groups on this node, kept in step with the host.
 *
 * <p>A topic exists from its first subscription on, even with no Region here: the nodes agree on
 * their quotas only if each counts the leaders of every topic.
 */
public final class ConsensusTopics {

  private final Groups groups;
  private final Leaders leaders;
  private final Room room;
  private final AtomicLong messageIds = new AtomicLong();

  /** Changed under this object's lock. Read without it, because the host reads under its own. */
  private final Map<String, Map<String, ConsensusTopic>> byGroup = new ConcurrentHashMap<>();

  public ConsensusTopics(Groups groups, Leaders leaders, Room room) {
    this.room = room;
    this.groups = groups;
    this.leaders = leaders;
  }

  public Optional<ConsensusTopic> find(String group, String topic) {
    return Optional.ofNullable(topicsOf(group).get(topic));
  }

  /** The scope tells by a database's name whether the topic reads that database's Regions. */
  public synchronized void subscribed(String group, String topic, Predicate<String> scope) {
    open(group, topic, scope);
  }

  /**
   * The host has bound a queue. All the topic's queues are read anew, under the lock, so calls that
   * overtake each other do no harm.
   */
  public synchronized void bound(
      String group, String topic, Predicate<String> scope, Supplier<List<RegionQueue>> hostQueues) {
    if (!hostQueues.get().isEmpty()) {
      open(group, topic, scope).follow(hostQueues);
    }
  }

  /** Does the upkeep that may wait for the disk or the ConfigNode. Call it about once a second. */
  public void tend() {
    Chore.forEach(byGroup.values(), topics -> Chore.forEach(topics.values(), ConsensusTopic::tend));
  }

  public synchronized void regionRemoved(String group, String region) {
    leaders.replicaRemoved(region);
    topicsOf(group).values().forEach(ConsensusTopic::rebind);
  }

  public synchronized void unsubscribed(String group, String topic) {
    find(group, topic).ifPresent(found -> closeIfUnbound(group, found));
  }

  public synchronized void groupDropped(String group) {
    topicsOf(group).values().forEach(topic -> closeIfUnbound(group, topic));
  }

  /** A negative node id means that the Region has no leader. */
  public void leaderChanged(String region, int nodeId) {
    leaders.set(region, nodeId);
  }

  public boolean isLeader(String region, int nodeId) {
    return leaders.leads(nodeId, region);
  }

  private Map<String, ConsensusTopic> topicsOf(String group) {
    return byGroup.getOrDefault(group, Collections.emptyMap());
  }

  private ConsensusTopic open(String group, String name, Predicate<String> scope) {
    Optional<ConsensusTopic> known = find(group, name);
    if (known.isPresent()) {
      return known.get();
    }
    ConsensusTopic topic =
        new ConsensusTopic(groups, name, scope, leaders, room, messageIds::incrementAndGet);
    topic.open(group);
    byGroup.computeIfAbsent(group, unused -> new ConcurrentHashMap<>()).put(name, topic);
    return topic;
  }

  /** As long as the host has a queue of the topic, only Weir can serve it. */
  private void closeIfUnbound(String group, ConsensusTopic topic) {
    topic.rebind();
    if (!topic.hasQueues()) {
      Map<String, ConsensusTopic> topics = byGroup.get(group);
      topics.remove(topic.name());
      if (topics.isEmpty()) {
        byGroup.remove(group);
      }
      topic.close();
    }
  }
}
