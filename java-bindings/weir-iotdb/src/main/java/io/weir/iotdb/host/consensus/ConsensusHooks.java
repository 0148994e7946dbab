package io.weir.iotdb.host.consensus;

import io.weir.LossCause;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.consensus.Answer;
import io.weir.iotdb.consensus.ConsensusTopic;
import io.weir.iotdb.consensus.ConsensusTopics;
import io.weir.iotdb.consensus.Receipt;
import io.weir.iotdb.consensus.RegionQueue;
import io.weir.iotdb.consensus.Room;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.db.subscription.broker.ConsensusSubscriptionBroker;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusLogToTabletConverter;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusRegionRuntimeState;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** Keeps the {@link ConsensusTopics} in step with the host's broker. Its advice calls this. */
public final class ConsensusHooks {
  private static final long TEND_MS = 1000;

  /** {@code ConsensusSubscriptionBroker}. */
  public interface BrokerView {
    @Reads("brokerId")
    String weirGroup();

    @Reads("topicNameToConsensusPrefetchingQueues")
    Map<String, List<ConsensusPrefetchingQueue>> weirQueuesByTopic();
  }

  private final ConsensusTopics topics;
  private final Upkeep upkeep;

  public ConsensusHooks(Groups groups, Leaders leaders, Upkeep upkeep, Room room) {
    this.topics = new ConsensusTopics(groups, leaders, room);
    this.upkeep = upkeep;
  }

  void describe(Weave weave) {
    Scopes.describe(weave);
    weave.wire(this);
    weave.prepare(this::start);
  }

  private void start() {
    // A node that stops closes its WAL, and would log each step of the upkeep as an error.
    Runtime.getRuntime().addShutdownHook(new Thread(upkeep::stop));
    Chore.start(
        "weir-queues",
        TEND_MS,
        "the upkeep of a consensus queue fails, and is tried again",
        topics::tend);
  }

  public void subscribed(String group, String topic, boolean tableModel) {
    topics.subscribed(group, topic, Scopes.of(topic, tableModel));
  }

  public void unsubscribed(String group, String topic) {
    topics.unsubscribed(group, topic);
  }

  public void groupDropped(String group) {
    topics.groupDropped(group);
  }

  public void bound(
      ConsensusSubscriptionBroker host, String topic, ConsensusLogToTabletConverter converter) {
    BrokerView broker = (BrokerView) host;
    topics.bound(
        broker.weirGroup(),
        topic,
        Scopes.of(topic, Scopes.isTableModel(converter)),
        () -> queuesOf(broker, topic));
  }

  private List<RegionQueue> queuesOf(BrokerView broker, String topic) {
    return broker.weirQueuesByTopic().getOrDefault(topic, Collections.emptyList()).stream()
        .filter(queue -> !queue.isClosed())
        .map(queue -> new PrefetchingQueue(queue, upkeep))
        .collect(Collectors.toList());
  }

  public void regionRemoved(String group, ConsensusGroupId region) {
    topics.regionRemoved(group, region.toString());
  }

  public void leaderChanged(ConsensusGroupId region, ConsensusRegionRuntimeState state) {
    if (region instanceof DataRegionId) {
      topics.leaderChanged(region.toString(), state.getPreferredWriterNodeId());
    }
  }

  public void changed(ConsensusPrefetchingQueue queue) {
    topicOf(queue).ifPresent(topic -> topic.followHost(regionOf(queue)));
  }

  public void answered(
      String group, String consumer, List<SubscriptionCommitContext> messages, Answer answer) {
    Map<String, List<Receipt>> byTopic = new HashMap<>();
    for (SubscriptionCommitContext message : messages) {
      TabletCodec.receiptOf(message)
          .ifPresent(
              byTopic.computeIfAbsent(message.getTopicName(), name -> new ArrayList<>())::add);
    }
    byTopic.forEach(
        (name, receipts) ->
            topics
                .find(group, name)
                .ifPresent(topic -> topic.answered(consumer, receipts, answer)));
  }

  /** The host's own figure stands only for a queue that Weir does not serve. */
  public long lag(ConsensusPrefetchingQueue queue, long hostLag, long ifUnknown) {
    return topicOf(queue)
        .flatMap(topic -> topic.status(regionOf(queue)))
        .map(status -> status.lag().orElse(ifUnknown))
        .orElse(hostLag);
  }

  public void lost(ConsensusPrefetchingQueue queue, LossCause cause, OptionalLong entries) {
    topicOf(queue).ifPresent(topic -> topic.lost(regionOf(queue), cause, entries));
  }

  private Optional<ConsensusTopic> topicOf(ConsensusPrefetchingQueue queue) {
    return topics.find(queue.getConsumerGroupId(), queue.getTopicName());
  }

  private static String regionOf(ConsensusPrefetchingQueue queue) {
    return queue.getConsensusGroupId().toString();
  }
}
