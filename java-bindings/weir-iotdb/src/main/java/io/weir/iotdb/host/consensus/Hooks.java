package io.weir.iotdb.host.consensus;

import io.weir.iotdb.AgentOptions;
import io.weir.iotdb.Log;
import io.weir.iotdb.consensus.ConsensusTopic;
import io.weir.iotdb.consensus.ConsensusTopics;
import io.weir.iotdb.consensus.RegionQueue;
import io.weir.iotdb.host.consensus.Views.BrokerView;
import io.weir.iotdb.host.consensus.Views.MetricsView;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Views.RuntimeStateView;
import io.weir.iotdb.weave.HostMember;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.commons.service.metric.enums.Tag;
import org.apache.iotdb.metrics.AbstractMetricService;
import org.apache.iotdb.metrics.utils.MetricLevel;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** What the advice calls. It converts the host's objects, and lets no exception into the host. */
public final class Hooks {
  private static final String LAG_GAUGE = "subscription_consensus_lag";

  /** The host's summary has no place for "unknown". */
  private static final long UNKNOWN_LAG = -1;

  private static volatile Hooks installed;

  private final HostCatalog catalog;
  private final HostMember metrics;
  private final AgentOptions options;
  private final ConsensusTopics topics;

  Hooks(HostCatalog catalog, HostMember metrics, AgentOptions options) {
    this.catalog = catalog;
    this.metrics = metrics;
    this.options = options;
    this.topics = new ConsensusTopics(catalog);
  }

  static void install(Hooks hooks) {
    installed = hooks;
  }

  public static Hooks get() {
    return installed;
  }

  public void subscribed(String group, String topic) {
    guard(() -> topics.subscribed(group, topic));
  }

  public void unsubscribed(String group, String topic) {
    guard(() -> topics.unsubscribed(group, topic));
  }

  public void groupDropped(String group) {
    guard(() -> topics.groupDropped(group));
  }

  public boolean pathMayReach(Object topicConfig, String database) {
    return guard(() -> catalog.pathMayReach(topicConfig, database), true);
  }

  public void bound(Object hostBroker, String topic) {
    BrokerView broker = (BrokerView) hostBroker;
    guard(() -> topics.bound(broker.weirGroup(), topic, () -> queuesOf(broker, topic)));
  }

  private static List<RegionQueue> queuesOf(BrokerView broker, String topic) {
    return broker.weirQueuesByTopic().getOrDefault(topic, Collections.emptyList()).stream()
        .filter(queue -> !queue.isClosed())
        .map(PrefetchingQueue::new)
        .collect(Collectors.toList());
  }

  public void regionRemoved(Object hostBroker, Object regionId) {
    BrokerView broker = (BrokerView) hostBroker;
    guard(
        () -> {
          topics.regionRemoved(broker.weirGroup(), regionId.toString());
          // With one Region's queue, the host has removed the metrics of its whole topic.
          broker
              .weirQueuesByTopic()
              .values()
              .forEach(queues -> queues.stream().limit(1).forEach(metrics()::weirRegister));
        });
  }

  public void leaderChanged(Object regionId, Object state) {
    if (regionId instanceof DataRegionId) {
      int nodeId = ((RuntimeStateView) state).getPreferredWriterNodeId();
      guard(() -> topics.leaderChanged(regionId.toString(), nodeId));
    }
  }

  boolean isLeader(Object regionId, int nodeId) {
    return topics.isLeader(regionId.toString(), nodeId);
  }

  public void roleChanged(Object queue) {
    guard(() -> topicOf(queue).ifPresent(topic -> topic.roleChanged(regionOf(queue))));
  }

  public void sought(Object queue) {
    guard(() -> topicOf(queue).ifPresent(topic -> topic.sought(regionOf(queue))));
  }

  public void eventReady(Object queue) {
    guard(() -> topicOf(queue).ifPresent(ConsensusTopic::eventReady));
  }

  public void committed(Object queue, SubscriptionCommitContext context) {
    long eventId = PrefetchingQueue.idOf(context);
    guard(() -> topicOf(queue).ifPresent(topic -> topic.committed(regionOf(queue), eventId)));
  }

  /** The host's own figure stands only for a queue that Weir does not serve. */
  public long lag(Object queue, long hostLag) {
    return guard(
        () ->
            topicOf(queue)
                .flatMap(topic -> topic.status(regionOf(queue)))
                .map(status -> status.lag().orElse(UNKNOWN_LAG))
                .orElse(hostLag),
        hostLag);
  }

  /** The host's gauge is named after a topic, but reads only the topic's first Region. */
  public void gaugeCreated(AbstractMetricService service, String queueId) {
    guard(
        () -> {
          QueueView first = metrics().weirQueuesById().get(queueId);
          if (first != null) {
            service.createAutoGauge(
                LAG_GAUGE,
                MetricLevel.IMPORTANT,
                first,
                this::topicLag,
                Tag.NAME.toString(),
                queueId);
          }
        });
  }

  private double topicLag(QueueView queue) {
    OptionalLong unknown = OptionalLong.empty();
    OptionalLong lag =
        guard(() -> topicOf(queue).map(ConsensusTopic::lag).orElse(unknown), unknown);
    return lag.isPresent() ? (double) lag.getAsLong() : Double.NaN;
  }

  public int leaseMs(int hostLeaseMs) {
    return options.leaseMs().orElse(hostLeaseMs);
  }

  private MetricsView metrics() {
    return (MetricsView) metrics.call();
  }

  private Optional<ConsensusTopic> topicOf(Object hostQueue) {
    QueueView queue = (QueueView) hostQueue;
    return topics.find(queue.getConsumerGroupId(), queue.getTopicName());
  }

  private static String regionOf(Object hostQueue) {
    return ((QueueView) hostQueue).weirRegionId().toString();
  }

  private static void guard(Runnable step) {
    guard(
        () -> {
          step.run();
          return true;
        },
        false);
  }

  private static <T> T guard(Supplier<T> step, T fallback) {
    try {
      return step.get();
    } catch (RuntimeException | LinkageError e) {
      Log.error(
          "could not follow a change in a consensus topic. Nothing is committed or dropped because"
              + " of it; if the topic stops flowing, restart the DataNode",
          e);
      return fallback;
    }
  }
}
