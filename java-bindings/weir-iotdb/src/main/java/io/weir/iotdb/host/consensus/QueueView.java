package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Filling;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Reads;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusSubscriptionCommitManager;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.RegionProgress;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** The private members of a {@code ConsensusPrefetchingQueue} that several parts use. */
public interface QueueView {
  static QueueView of(ConsensusPrefetchingQueue queue) {
    return (QueueView) queue;
  }

  /** {@code ConsensusPrefetchingQueue.DeliveryBatchState}. */
  interface BatchView {
    @Reads("entryCount")
    int weirEntries();
  }

  /** The node that leads the Region, or less than 0 if none is known. */
  @Reads("preferredWriterNodeId")
  int weirLeader();

  @Reads("tableModel")
  boolean weirIsOfTables();

  /** Rises whenever the queue drops its events: at a seek, and when its node stops leading. */
  @Reads("seekGeneration")
  AtomicLong weirGeneration();

  @Calls("retryPendingRuntimeActivation")
  boolean weirRetryActivation();

  @Calls("requestPrefetch")
  void weirRequestPrefetch();

  /** Has the queue find its place in the WAL, as it does at its first poll. */
  @Calls("initPrefetch")
  void weirFindPlace(RegionProgress clientProgress);

  @Reads("prefetchInitialized")
  boolean weirHasPlace();

  @Calls("getRealtimeBufferedEntryCount")
  int weirBufferedEntries();

  @Reads("consensusReqReader")
  ConsensusReqReader weirWal();

  @Reads("pendingEntries")
  Queue<IndexedConsensusRequest> weirPendingEntries();

  @Reads("lingerBatch")
  BatchView weirLingerBatch();

  @Reads("prefetchingQueue")
  Queue<SubscriptionEvent> weirReadyEvents();

  @Reads("retainedBytesByEvent")
  Map<SubscriptionEvent, Long> weirBytesByEvent();

  @Calls("releaseTabletMemory")
  void weirRelease(long bytes);

  @Reads("outstandingEventsByCommitContext")
  Map<SubscriptionCommitContext, SubscriptionEvent> weirUncommitted();

  @Reads("lock")
  ReadWriteLock weirLock();

  @Reads("commitManager")
  ConsensusSubscriptionCommitManager weirCommits();

  /** Null where backfill is off. */
  @Keeps("weirFilling")
  Filling weirFilling();

  @Keeps("weirFilling")
  void weirFilling(Filling filling);

  /** Runs the step unless the queue is closed, and keeps a seek or a close from cutting in. */
  static void whileOpen(ConsensusPrefetchingQueue queue, Runnable step) {
    Lock lock = of(queue).weirLock().readLock();
    lock.lock();
    try {
      if (!queue.isClosed()) {
        step.run();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Whether the queue leads its Region, and has found its place in the WAL. */
  static boolean delivers(ConsensusPrefetchingQueue queue) {
    return queue.isActive() && of(queue).weirHasPlace();
  }
}
