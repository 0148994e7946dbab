package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Filling;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Reads;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.locks.ReadWriteLock;
import org.apache.iotdb.commons.pipe.datastructure.pattern.TreePattern;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.RegionProgress;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** The interfaces that the consensus host's classes are made to implement. */
public final class Views {
  private Views() {}

  /** {@code ConsensusSubscriptionBroker}. */
  public interface BrokerView {
    @Reads("brokerId")
    String weirGroup();

    @Reads("topicNameToConsensusPrefetchingQueues")
    Map<String, List<QueueView>> weirQueuesByTopic();
  }

  /** {@code ConsensusPrefetchingQueue}. */
  public interface QueueView {
    String getConsumerGroupId();

    String getTopicName();

    boolean isActive();

    /** The node that leads the Region, or less than 0 if none is known. */
    @Reads("preferredWriterNodeId")
    int weirLeader();

    boolean isClosed();

    long getCurrentReadSearchIndex();

    boolean ackSilent(String consumer, SubscriptionCommitContext context);

    boolean nackSilent(String consumer, SubscriptionCommitContext context);

    /** Takes an event back at no cost. */
    boolean requeue(String consumer, SubscriptionCommitContext context);

    @Calls("getRecycleUncommittedEventIntervalMs")
    long weirLeaseMs();

    @Calls("retryPendingRuntimeActivation")
    boolean weirRetryActivation();

    @Calls("getConsensusGroupId")
    Object weirRegionId();

    @Calls("poll")
    SubscriptionEvent weirPoll(String consumer, Object regionProgress);

    @Calls("requestPrefetch")
    void weirRequestPrefetch();

    @Calls("initPrefetch")
    void weirFindPlace(Object clientProgress);

    @Calls("getRealtimeBufferedEntryCount")
    int weirBufferedEntries();

    @Reads("prefetchInitialized")
    boolean weirAwake();

    @Reads("consensusReqReader")
    ConsensusReqReader weirWal();

    @Reads("pendingEntries")
    Queue<?> weirPendingEntries();

    @Reads("lingerBatch")
    BatchView weirLingerBatch();

    @Reads("prefetchingQueue")
    Queue<SubscriptionEvent> weirReadyEvents();

    @Reads("inFlightEvents")
    Map<LeaseKeyView, SubscriptionEvent> weirInFlightEvents();

    @Reads("lock")
    ReadWriteLock weirLock();

    /** Null where backfill is off. */
    @Keeps("weirFilling")
    Filling weirFilling();

    @Keeps("weirFilling")
    void weirFilling(Filling filling);

    @Reads("commitManager")
    CommitsView weirCommits();
  }

  /** {@code ConsensusPrefetchingQueue.DeliveryBatchState}. */
  public interface BatchView {
    @Reads("entryCount")
    int weirEntries();
  }

  /** {@code ConsensusPrefetchingQueue.InFlightEventKey}. */
  public interface LeaseKeyView {
    @Reads("consumerId")
    String weirConsumer();
  }

  /** {@code SubscriptionEvent}. */
  public interface EventView {
    long getNackCount();

    boolean pollable(long leaseMs);
  }

  /** {@code SubscriptionConsumerAgent}. */
  public interface ConsumersView {
    @Calls("getAllSubscriptions")
    Map<String, Set<String>> weirTopicsByGroup();
  }

  /** {@code ConsensusSubscriptionCommitManager}. */
  public interface CommitsView {
    @Calls("getCommittedRegionProgress")
    RegionProgress weirCommitted(String group, String topic, Object regionId);
  }

  /** {@code ConsensusRegionRuntimeState}. */
  public interface RuntimeStateView {
    int getPreferredWriterNodeId();

    long getRuntimeVersion();

    Set<Integer> getActiveWriterNodeIds();
  }

  /** {@code ConsensusLogToTabletConverter}. */
  public interface ConverterView {
    /** Null for a table topic. */
    @Reads("treePattern")
    TreePattern weirTreePattern();
  }
}
