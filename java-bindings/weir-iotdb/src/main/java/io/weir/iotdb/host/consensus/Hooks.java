package io.weir.iotdb.host.consensus;

import io.weir.LossCause;
import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.consensus.ConsensusTopic;
import io.weir.iotdb.consensus.ConsensusTopics;
import io.weir.iotdb.consensus.RegionQueue;
import io.weir.iotdb.host.common.HostCatalog;
import io.weir.iotdb.host.common.Wiring;
import io.weir.iotdb.host.consensus.Views.BrokerView;
import io.weir.iotdb.host.consensus.Views.ConverterView;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Views.RuntimeStateView;
import io.weir.iotdb.support.Chore;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** What the advice calls. It converts the host's objects. */
public final class Hooks {
  private static final long TEND_MS = 1000;

  private static volatile Hooks installed;

  private final Scopes scopes;

  private final ConsensusTopics topics =
      new ConsensusTopics(Wiring.get().groups, new Leaders(new HostCatalog(), Wiring.get().clock));
  private final List<Consumer<QueueView>> upkeep = new CopyOnWriteArrayList<>();

  Hooks(Scopes scopes) {
    this.scopes = scopes;
  }

  static void install(Hooks hooks) {
    installed = hooks;
    // A node that stops closes its WAL, and would log each step of the upkeep as an error.
    Runtime.getRuntime().addShutdownHook(new Thread(hooks.upkeep::clear));
    Chore.start(
        "weir-queues",
        TEND_MS,
        "the upkeep of a consensus queue fails, and is tried again",
        hooks.topics::tend);
  }

  /** Has that step run on each queue about once a second, on a thread that may wait. */
  public void addUpkeep(Consumer<QueueView> step) {
    upkeep.add(step);
  }

  public static Hooks get() {
    return installed;
  }

  public void subscribed(String group, String topic, boolean tableModel) {
    topics.subscribed(group, topic, scopes.of(topic, tableModel));
  }

  public void unsubscribed(String group, String topic) {
    topics.unsubscribed(group, topic);
  }

  public void groupDropped(String group) {
    topics.groupDropped(group);
  }

  public boolean pathMayReach(Object topicConfig, String database) {
    return scopes.pathMayReach(topicConfig, database);
  }

  public void bound(Object hostBroker, String topic, Object converter) {
    boolean tableModel = ((ConverterView) converter).weirTreePattern() == null;
    BrokerView broker = (BrokerView) hostBroker;
    topics.bound(
        broker.weirGroup(), topic, scopes.of(topic, tableModel), () -> queuesOf(broker, topic));
  }

  private List<RegionQueue> queuesOf(BrokerView broker, String topic) {
    return broker.weirQueuesByTopic().getOrDefault(topic, Collections.emptyList()).stream()
        .filter(queue -> !queue.isClosed())
        .map(queue -> new PrefetchingQueue(queue, upkeep))
        .collect(Collectors.toList());
  }

  public void regionRemoved(Object hostBroker, Object regionId) {
    BrokerView broker = (BrokerView) hostBroker;
    topics.regionRemoved(broker.weirGroup(), regionId.toString());
  }

  public void leaderChanged(Object regionId, Object state) {
    if (regionId instanceof DataRegionId) {
      int nodeId = ((RuntimeStateView) state).getPreferredWriterNodeId();
      topics.leaderChanged(regionId.toString(), nodeId);
    }
  }

  public boolean isLeader(Object regionId, int nodeId) {
    return topics.isLeader(regionId.toString(), nodeId);
  }

  public void roleChanged(Object queue) {
    withTopic(queue, topic -> topic.roleChanged(regionOf(queue)));
  }

  public void sought(Object queue) {
    withTopic(queue, topic -> topic.sought(regionOf(queue)));
  }

  public void committed(Object queue, SubscriptionCommitContext context) {
    long eventId = PrefetchingQueue.idOf(context);
    withTopic(queue, topic -> topic.committed(regionOf(queue), eventId));
  }

  public void answered(Object hostBroker, String consumer, List<SubscriptionCommitContext> events) {
    String group = ((BrokerView) hostBroker).weirGroup();
    events.stream()
        .map(SubscriptionCommitContext::getTopicName)
        .distinct()
        .forEach(name -> topics.find(group, name).ifPresent(topic -> topic.answered(consumer)));
  }

  public long leaseMs(Object hostQueue, long hostsMs) {
    QueueView queue = (QueueView) hostQueue;
    return Wiring.get()
        .groups
        .find(queue.getConsumerGroupId())
        .map(group -> group.settings().givenLeaseMs(queue.getTopicName()).orElse(hostsMs))
        .orElse(hostsMs);
  }

  /** The host's own figure stands only for a queue that Weir does not serve. */
  public long lag(Object queue, long hostLag, long ifUnknown) {
    return topicOf(queue)
        .flatMap(topic -> topic.status(regionOf(queue)))
        .map(status -> status.lag().orElse(ifUnknown))
        .orElse(hostLag);
  }

  public void lost(Object queue, LossCause cause, OptionalLong entries) {
    withTopic(queue, topic -> topic.lost(regionOf(queue), cause, entries));
  }

  void withTopic(Object queue, Consumer<ConsensusTopic> step) {
    topicOf(queue).ifPresent(step);
  }

  private Optional<ConsensusTopic> topicOf(Object hostQueue) {
    QueueView queue = (QueueView) hostQueue;
    return topics.find(queue.getConsumerGroupId(), queue.getTopicName());
  }

  static String regionOf(Object hostQueue) {
    return ((QueueView) hostQueue).weirRegionId().toString();
  }
}
