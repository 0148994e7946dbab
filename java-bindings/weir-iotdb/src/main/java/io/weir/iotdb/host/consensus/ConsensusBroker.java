package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.NewerMembers;
import io.weir.iotdb.host.common.ReceiverSeams;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;
import java.util.Optional;

/**
 * Serves the topics of IoTDB's consensus broker, which goes on making and committing their events.
 */
public final class ConsensusBroker extends Part {
  public static final String NAME = "consensus";

  private static final String QUEUE = Names.CONSENSUS_QUEUE;

  private final ReceiverSeams receiver;
  private final ConsensusHooks hooks;

  public ConsensusBroker(ReceiverSeams receiver, ConsensusHooks hooks) {
    super(NAME);
    this.receiver = receiver;
    this.hooks = hooks;
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return absence(host);
  }

  public static Optional<String> absence(HostClasses host) {
    return host.has(Names.CONSENSUS_BROKER)
        ? Optional.empty()
        : Optional.of("this release has no consensus broker");
  }

  @Override
  public void describe(Weave weave) {
    if (!NewerMembers.hasAll(weave.host())) {
      weave.misfit(QUEUE, "is older than that of 2.0.12, so IoTDB serves consensus topics itself");
      return;
    }
    receiver.describe(weave);
    describeBroker(weave);
    describeQueue(weave);
    Replicas.describe(weave);
    EventCounts.describe(weave);
    hooks.describe(weave);
  }

  private static void describeBroker(Weave weave) {
    weave
        .on(Names.CONSENSUS_BROKER)
        .implement(ConsensusHooks.BrokerView.class)
        .replace("poll", 4, BrokerAdvice.NoPoll.class)
        .advise("commit", 3, BrokerAdvice.Committed.class)
        .advise("refreshInFlightEventLeases", 2, BrokerAdvice.Renewed.class)
        .advise("bindConsensusPrefetchingQueue", 11, BrokerAdvice.Bound.class)
        .advise("unbindByRegion", 1, BrokerAdvice.RegionRemoved.class)
        .advise("closeAndRemoveConsensusPrefetchingQueues", 3, BrokerAdvice.TopicRemoved.class);
    weave
        .on(Names.BROKER_AGENT)
        .advise("unbindConsensusPrefetchingQueue", 2, BrokerAdvice.Unsubscribed.class)
        .advise("rollbackConsensusPrefetchingQueues", 3, BrokerAdvice.Unsubscribed.class)
        .advise("dropBroker", 1, BrokerAdvice.GroupDropped.class)
        .advise("applyRuntimeStateForRegion", 2, BrokerAdvice.Leader.class);
    weave
        .on(Names.CONSENSUS_SETUP)
        .advise("matchesTopicDatabase", 2, BrokerAdvice.NarrowScope.class)
        .advise("setupConsensusQueueForTopic", 5, BrokerAdvice.Subscribed.class);
  }

  private static void describeQueue(Weave weave) {
    weave
        .on(QUEUE)
        .implement(QueueView.class)
        .advise("applySeekResetUnderWriteLock", 1, QueueAdvice.Changed.class)
        .advise("setActive", 1, QueueAdvice.Changed.class)
        .advise("getLag", 0, QueueAdvice.TrueLag.class)
        .replace("getRecycleUncommittedEventIntervalMs", 0, QueueAdvice.NoLease.class);
    weave.on(QUEUE + "$DeliveryBatchState").implement(QueueView.BatchView.class);
  }
}
