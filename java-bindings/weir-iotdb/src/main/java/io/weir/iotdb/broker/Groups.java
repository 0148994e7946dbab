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
  private static final long TICK_MS = 1000;
  private static final Map<String, Group> BY_NAME = new ConcurrentHashMap<>();

  private static final Object LOCK = new Object();

  private static volatile AgentOptions options;
  private static volatile HostFacts host;
  private static volatile boolean everOpened;
  private static volatile BiPredicate<String, String> isLoss = (group, topic) -> true;

  private Groups() {}

  /** Call before the first {@link #attach}. */
  public static void configure(AgentOptions agentOptions, HostFacts hostFacts) {
    options = agentOptions;
    host = hostFacts;
  }

  /** Where subscriptions outlive their consumers, only some ends are a loss. By group and topic. */
  public static void countOnlyEnds(BiPredicate<String, String> unwanted) {
    isLoss = unwanted;
  }

  public static AgentOptions options() {
    return options;
  }

  public static Collection<Group> all() {
    return Collections.unmodifiableCollection(BY_NAME.values());
  }

  public static Optional<Group> find(String name) {
    return Optional.ofNullable(BY_NAME.get(name));
  }

  public static boolean everOpened() {
    return everOpened;
  }

  /** The settings that a group would get for which none are given by name. */
  public static void describeSettings(GroupSettings.Visitor visitor) {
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
  public static void checkNames(String consumer, Set<String> topicNames) {
    try (Broker<Object> trial = Broker.builder().build()) {
      topicNames.forEach(name -> trial.addTopic(name, TopicMode.SHARED, Storage.BUILT_IN));
      trial.poll(consumer, topicNames, Budget.of(0));
    } catch (WeirException e) {
      throw new Refusal("Weir: " + e.getMessage());
    }
  }

  /** Adds a topic to a group, which it opens if need be. */
  public static Group attach(
      String groupName, String topicName, TopicMode mode, Storage storage, Topic topic) {
    synchronized (LOCK) {
      Group group = open(groupName);
      group.addTopic(topicName, mode, storage, topic);
      return group;
    }
  }

  /** Removes a topic, and closes the group if it was the last. */
  public static void detach(String groupName, String topicName) {
    synchronized (LOCK) {
      Group group = BY_NAME.get(groupName);
      if (group != null) {
        group.removeTopic(topicName);
        if (!group.hasTopics()) {
          BY_NAME.remove(groupName).close();
        }
      }
    }
  }

  /** Counts the backlog of a subscription that ends, by Region, unless the user asked for that. */
  public static void dropped(String group, String topic, Map<String, OptionalLong> backlog) {
    if (isLoss.test(group, topic)) {
      backlog.forEach(
          (region, entries) ->
              LossBook.ofNode().add(group, topic, region, LossCause.SUBSCRIPTION_DROPPED, entries));
    }
  }

  private static Group open(String groupName) {
    Group group = BY_NAME.computeIfAbsent(groupName, name -> new Group(name, options, host));
    if (!everOpened) {
      Chore.start(
          "weir-tick",
          TICK_MS,
          "a periodic check fails; until it works again, lag may be stale and leases end late",
          () -> Chore.forEach(BY_NAME.values(), Group::tick));
      everOpened = true;
    }
    return group;
  }
}
