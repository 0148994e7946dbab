package io.weir.iotdb.broker;

import io.weir.Broker;
import io.weir.Budget;
import io.weir.LossCause;
import io.weir.Storage;
import io.weir.TopicMode;
import io.weir.WeirException;
import io.weir.iotdb.losses.LossBook;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.Refusal;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;

/** The consumer groups of this DataNode. A group is open while it has a topic. */
public final class Groups {
  private final AgentOptions options;
  private final HostFacts host;
  private final LossBook losses;
  private final Clock clock;
  private final UnstoredProgress unstoredProgress = new UnstoredProgress();
  private final Map<String, Group> byName = new ConcurrentHashMap<>();

  private volatile boolean everOpened;
  private volatile Subscriptions subscriptions;
  private volatile BiPredicate<String, String> isLoss = (group, topic) -> true;

  /** It needs neither the native library nor the host until a group opens. */
  public Groups(AgentOptions options, HostFacts host, LossBook losses, Clock clock) {
    this.options = options;
    this.host = host;
    this.losses = losses;
    this.clock = clock;
  }

  /** From now on the node's subscriptions outlive their consumers. */
  public void keepIn(Subscriptions durable) {
    subscriptions = durable;
  }

  /** Empty on a host whose subscriptions end with their last consumer. */
  public Optional<Subscriptions> subscriptions() {
    return Optional.ofNullable(subscriptions);
  }

  public LossBook losses() {
    return losses;
  }

  public UnstoredProgress unstoredProgress() {
    return unstoredProgress;
  }

  /** Where subscriptions outlive their consumers, only some ends are a loss. By group and topic. */
  public void countOnlyEnds(BiPredicate<String, String> unwanted) {
    isLoss = unwanted;
  }

  public AgentOptions options() {
    return options;
  }

  public Collection<Group> all() {
    return Collections.unmodifiableCollection(byName.values());
  }

  public Optional<Group> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  public boolean everOpened() {
    return everOpened;
  }

  /** The settings that a group would get for which none are given by name. */
  public void describeSettings(GroupSettings.Visitor visitor) {
    try (Broker<Object> trial = Broker.builder().build()) {
      new GroupSettings(null, trial, options.settings(), host).describe(visitor);
    }
  }

  /**
   * Tries a subscription's names on a broker of its own. Once the host has created it, the consumer
   * can no longer be told.
   *
   * @throws Refusal if Weir could not serve it, with the cause
   */
  public void checkNames(String consumer, Set<String> topicNames) {
    try (Broker<Object> trial = Broker.builder().build()) {
      topicNames.forEach(name -> trial.addTopic(name, TopicMode.SHARED, Storage.BUILT_IN));
      trial.poll(consumer, topicNames, Budget.of(0));
    } catch (WeirException e) {
      throw new Refusal("Weir: " + e.getMessage());
    }
  }

  /** Adds a topic to a group, which it opens if need be. */
  public synchronized Group attach(
      String groupName, String topicName, TopicMode mode, Storage storage, Topic topic) {
    Group group =
        byName.computeIfAbsent(
            groupName, name -> new Group(name, options, host, losses, unstoredProgress, clock));
    everOpened = true;
    group.addTopic(topicName, mode, storage, topic);
    return group;
  }

  /** Removes a topic, and closes the group if it was the last. */
  public synchronized void detach(String groupName, String topicName) {
    Group group = byName.get(groupName);
    if (group != null) {
      group.removeTopic(topicName);
      if (!group.hasTopics()) {
        byName.remove(groupName).close();
      }
    }
  }

  /** Counts the backlog of a subscription that ends, by Region, unless the user asked for that. */
  public void dropped(String group, String topic, Map<String, OptionalLong> backlog) {
    if (isLoss.test(group, topic)) {
      backlog.forEach(
          (region, entries) ->
              losses.add(group, topic, region, LossCause.SUBSCRIPTION_DROPPED, entries));
    }
  }

  /** Ends leases and looks at the host's queues. Call it each second. */
  public void tick() {
    Chore.forEach(byName.values(), Group::tick);
  }
}
