package io.weir.iotdb.host.consensus;

import io.weir.iotdb.AgentOptions;
import io.weir.iotdb.host.common.CommonSeams;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;

/** Every place where the agent meets IoTDB's consensus broker. */
public final class ConsensusSeams {
  static final String CONFIG = "org.apache.iotdb.commons.subscription.config.SubscriptionConfig";

  private static final String SERVER = "org.apache.iotdb.db.subscription.";
  private static final String CONSENSUS = SERVER + "broker.consensus.";
  private static final String PROTOCOL = "org.apache.iotdb.rpc.subscription.payload.poll.";
  private static final String AGENT = SERVER + "agent.SubscriptionBrokerAgent";
  private static final String BROKER = SERVER + "broker.ConsensusSubscriptionBroker";
  private static final String QUEUE = CONSENSUS + "ConsensusPrefetchingQueue";
  private static final String REPLICATION = "org.apache.iotdb.consensus.iot.";
  private static final String WRITERS = REPLICATION + "WriterSafeFrontierTracker";

  private ConsensusSeams() {}

  /** Whether the host has the consensus broker. */
  public static boolean arePresent(Weave weave) {
    return weave.has(BROKER);
  }

  public static void describe(Weave weave, AgentOptions options) {
    describeBroker(weave);
    describeQueue(weave);
    WalReader.describe(weave.on(QUEUE), weave.on(CONSENSUS + "ProgressWALIterator"));
    ReplayStart.describe(weave.on(QUEUE), weave.on(QUEUE + "$ReplayLocateDecision"));
    describeReplication(weave);
    weave.on(CONSENSUS + "ConsensusSubscriptionCommitManager").implement(Views.CommitsView.class);
    weave.on(CONSENSUS + "ConsensusRegionRuntimeState").implement(Views.RuntimeStateView.class);
    weave.on(CONSENSUS + "ConsensusLogToTabletConverter").implement(Views.ConverterView.class);
    weave.on(PROTOCOL + "TopicProgress").implement(Views.TopicProgressView.class);
    weave.on(PROTOCOL + "RegionProgress").implement(Views.RegionProgressView.class);
    if (options.leaseMs().isPresent()) {
      weave
          .on(CONFIG)
          .advise("getSubscriptionRecycleUncommittedEventIntervalMs", 0, QueueAdvice.Lease.class);
    }
    Seams setup =
        weave
            .on(CONSENSUS + "ConsensusSubscriptionSetupHandler")
            .advise("setupConsensusQueueForTopic", 4, BrokerAdvice.Subscribed.class)
            .advise("matchesTopicDatabase", 2, BrokerAdvice.NarrowScope.class);
    LiveWriters.describe(setup, weave.on(AGENT));
    Restart.describe(
        weave.on("org.apache.iotdb.db.service.DataNode"),
        weave.on(SERVER + "agent.SubscriptionConsumerAgent"),
        setup,
        weave.on(BROKER),
        weave.on("org.apache.iotdb.db.storageengine.dataregion.wal.WALManager"));
    Seams metrics =
        weave
            .on(SERVER + "metric.ConsensusSubscriptionPrefetchingQueueMetrics")
            .implement(Views.MetricsView.class)
            .advise("createAutoGauge", 1, QueueAdvice.Gauge.class);
    Hooks.install(
        new Hooks(
            new HostCatalog(
                setup.staticMethod("matchesTopicDatabase", 2),
                setup.staticMethod("buildConverter", 2)),
            metrics.staticMethod("getInstance", 0),
            options));
  }

  private static void describeReplication(Weave weave) {
    weave.on(REPLICATION + "IoTConsensusServerImpl").implement(Views.ReplicaView.class);
    weave.on(WRITERS).implement(Views.WritersView.class);
    weave.on(WRITERS + "$WriterFrontierState").implement(Views.WriterView.class);
    ReplicatedIndex.describe(
        weave.on("org.apache.iotdb.db.storageengine.dataregion.wal.io.ProgressWALReader"));
    DeadPeers.describe(
        weave.on(REPLICATION + "logdispatcher.LogDispatcher$LogDispatcherThread"),
        weave.on("org.apache.iotdb.rpc.TElasticFramedTransport"));
  }

  private static void describeBroker(Weave weave) {
    CommonSeams.replace(weave.on(BROKER), "poll", 4, BrokerAdvice.NoPoll.class);
    weave
        .on(BROKER)
        .implement(Views.BrokerView.class)
        .advise("bindConsensusPrefetchingQueue", 11, BrokerAdvice.Bound.class)
        .advise("unbindByRegion", 1, BrokerAdvice.RegionRemoved.class)
        .advise("closeAndRemoveConsensusPrefetchingQueues", 2, BrokerAdvice.TopicRemoved.class);
    weave
        .on(AGENT)
        .advise("unbindConsensusPrefetchingQueue", 2, BrokerAdvice.Unsubscribed.class)
        .advise("dropBroker", 1, BrokerAdvice.GroupDropped.class)
        .advise("applyRuntimeStateForRegion", 2, BrokerAdvice.Leader.class);
  }

  private static void describeQueue(Weave weave) {
    weave
        .on(QUEUE)
        .implement(Views.QueueView.class)
        .advise("createAndEnqueueEvent", 5, QueueAdvice.EventReady.class)
        .advise("ackSilent", 2, QueueAdvice.Committed.class)
        .advise("applySeekResetUnderWriteLock", 1, QueueAdvice.Sought.class)
        .advise("setActive", 1, QueueAdvice.RoleChanged.class)
        .advise("getLag", 0, QueueAdvice.TrueLag.class);
    weave.on(QUEUE + "$DeliveryBatchState").implement(Views.BatchView.class);
    weave.on(QUEUE + "$InFlightEventKey").implement(Views.LeaseKeyView.class);
    weave
        .on(SERVER + "event.SubscriptionEvent")
        .implement(Views.EventView.class)
        .advise("isPoisoned", 0, QueueAdvice.NeverPoisoned.class);
  }
}
