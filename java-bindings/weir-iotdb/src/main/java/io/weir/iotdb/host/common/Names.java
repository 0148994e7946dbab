package io.weir.iotdb.host.common;

/** The host's classes that several parts name. */
public final class Names {
  public static final String SUBSCRIPTION = "org.apache.iotdb.db.subscription.";
  public static final String CONSENSUS = SUBSCRIPTION + "broker.consensus.";

  public static final String PROTOCOL = "org.apache.iotdb.rpc.subscription.payload.poll.";

  public static final String DATA_NODE = "org.apache.iotdb.db.service.DataNode";
  public static final String INTERNAL_SERVICE =
      "org.apache.iotdb.db.protocol.thrift.impl.DataNodeInternalRPCServiceImpl";
  public static final String STATEMENT_EXECUTOR =
      "org.apache.iotdb.db.queryengine.plan.execution.config.executor.ClusterConfigTaskExecutor";
  public static final String CONFIG =
      "org.apache.iotdb.commons.subscription.config.SubscriptionConfig";
  public static final String BROKER_AGENT = SUBSCRIPTION + "agent.SubscriptionBrokerAgent";
  public static final String CONSUMER_AGENT = SUBSCRIPTION + "agent.SubscriptionConsumerAgent";
  public static final String TOPIC_AGENT = SUBSCRIPTION + "agent.SubscriptionTopicAgent";
  public static final String EVENT = SUBSCRIPTION + "event.SubscriptionEvent";
  public static final String CONSENSUS_BROKER = SUBSCRIPTION + "broker.ConsensusSubscriptionBroker";
  public static final String CONSENSUS_QUEUE = CONSENSUS + "ConsensusPrefetchingQueue";
  public static final String CONSENSUS_SETUP = CONSENSUS + "ConsensusSubscriptionSetupHandler";
  public static final String COMMITS = CONSENSUS + "ConsensusSubscriptionCommitManager";
  public static final String WAL_ITERATOR = CONSENSUS + "ProgressWALIterator";
  public static final String WAL = "org.apache.iotdb.db.storageengine.dataregion.wal.";
  public static final String WAL_NODE = WAL + "node.WALNode";
  public static final String REPLICA = "org.apache.iotdb.consensus.iot.IoTConsensusServerImpl";
  public static final String TRACKER = "org.apache.iotdb.consensus.iot.WriterSafeFrontierTracker";
  public static final String DISPATCHER =
      "org.apache.iotdb.consensus.iot.logdispatcher.LogDispatcher";
  public static final String SENDER = DISPATCHER + "$LogDispatcherThread";

  public static final String RECEIVER = SUBSCRIPTION + "receiver.SubscriptionReceiverV1";

  /** A field of the receiver: its consumer, on the thread of that one's connection. */
  public static final String CONSUMER = "consumerConfigThreadLocal";

  /** A method of the sender, on a host whose idle nodes tell their peers the time. */
  public static final String SENDER_PAUSE = "calculateIdlePollTimeoutInMs";

  /** A method of the topic agent, on a host where a topic may have a lease of its own. */
  public static final String TOPIC_LEASE = "getTopicRecycleUncommittedEventIntervalMs";

  private Names() {}
}
