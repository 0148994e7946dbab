package io.weir.iotdb.host.backfill;

import io.weir.LossCause;
import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.backfill.UnusedNumbers;
import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.backfill.Batches.Batch;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.OwnWrites;
import io.weir.iotdb.host.common.PeerSeams;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.keeper.HistoryRequest;
import io.weir.iotdb.replica.Gaps;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Writes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.locks.Lock;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.db.storageengine.StorageEngine;
import org.apache.iotdb.db.storageengine.dataregion.DataRegion;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.rpc.subscription.payload.poll.RegionProgress;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterId;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterProgress;
import org.apache.tsfile.write.record.Tablet;

/** What backfill does with IoTDB's queue of one Region of one subscription. */
public final class HostQueue {
  /** Tells the seeks of backfill from a consumer's. */
  static final String OWN_SEEK = "backfill";

  /** {@code ConsensusPrefetchingQueue}. */
  public interface View {
    @Reads("converter")
    Selection.ConverterView weirConverter();

    /** While it is positive the queue keeps the entry at hand, and tries again shortly. */
    @Writes("memoryBlockedEntryBytes")
    void weirAwaitBytes(long bytes);

    @Calls("hasReachedPrefetchLimit")
    boolean weirIsFull();

    @Calls("requestSubscriptionWalReset")
    void weirReopenWal(long index, long generation);

    @Calls("tryReserveTabletMemory")
    boolean weirReserve(long bytes);

    @Calls("updateBatchWriterProgress")
    void weirNameBatch(long timeMs, int writer);

    @Calls("resetBatchWriterProgress")
    void weirUnnameBatch();

    @Calls("createAndEnqueueEvent")
    boolean weirEnqueue(
        List<Tablet> tablets, long first, long last, long number, long bytes, long generation);

    @Calls("installRecoveryWriterProgress")
    void weirSkipThrough(RegionProgress progress);

    @Calls("seekToResolvedPosition")
    void weirSeek(long index, RegionProgress progress, String reason);
  }

  final ConsensusPrefetchingQueue host;
  final QueueView common;
  final View view;
  final Clock clock;
  private final Fillers node;
  private long lastEventNumber;

  HostQueue(ConsensusPrefetchingQueue queue, Fillers node) {
    this.host = queue;
    this.node = node;
    this.clock = node.clock;
    this.common = (QueueView) queue;
    this.view = (View) queue;
  }

  String group() {
    return host.getConsumerGroupId();
  }

  String topic() {
    return host.getTopicName();
  }

  String label() {
    return "group " + Log.quote(group()) + ": " + regionId() + " of " + Log.quote(topic());
  }

  DataRegionId regionId() {
    return (DataRegionId) host.getConsensusGroupId();
  }

  /** Null once it has gone. A migration replaces the object. */
  DataRegion region() {
    return StorageEngine.getInstance().getDataRegion(regionId());
  }

  Selection selection() {
    return new Selection(view.weirConverter());
  }

  boolean delivers() {
    return QueueView.delivers(host) && !host.isClosed();
  }

  long generation() {
    return common.weirGeneration().get();
  }

  void wake() {
    common.weirRequestPrefetch();
  }

  Progress committed() {
    return Positions.read(Positions.committed(host));
  }

  /** By node, the last write that this replica has applied or heard of since it started. */
  Map<Integer, Position> lastWrites() {
    Map<Integer, Position> last = Replicas.lastApplied(host);
    last.entrySet().removeIf(write -> write.getKey() < 0 || write.getValue().timeMs <= 0);
    return last;
  }

  /** It holds for what was seen of the WAL and the files before this call. */
  UnusedNumbers unusedNumbers() {
    return UnusedNumbers.own(
        DataNodeFacts.nodeId(),
        OwnWrites.numbersOf(Replicas.local(host)).last(),
        Replicas.lastFinishedWrite(host));
  }

  /** The subscription's newest request for its stored rows. */
  Optional<HistoryRequest> historyAsked() {
    return node.subscriptions.historyAsked(group(), topic());
  }

  /** Whether each of that peer's entries up to that number is applied, or will never come. */
  boolean isFinal(int node, long number) {
    return PeerSeams.sendingsOf(Replicas.local(host)).isFinal(node, number)
        || !Replicas.of(host).contains(node);
  }

  /** That peer's entries after that number which the replica lacks, and may yet get. */
  Optional<Gaps.Span> awaited(int node, long after) {
    return PeerSeams.gapsOf(Replicas.local(host))
        .after(node, after)
        .filter(span -> Replicas.of(host).contains(node));
  }

  /** Takes that position as committed, unless the writer's is further. */
  void commit(int writer, Position position) {
    // The host closes a queue before it deletes the progress, which must not come back.
    if (!host.isClosed()) {
      common
          .weirCommits()
          .receiveProgressBroadcast(
              group(), topic(), regionId().toString(), idOf(writer), of(position));
    }
  }

  /** Keeps the writer's progress before that position, as an event would, until it is settled. */
  void owe(int writer, Position position) {
    common.weirCommits().recordMapping(group(), topic(), regionId(), idOf(writer), of(position));
  }

  void settle(int writer, Position position) {
    common.weirCommits().commit(group(), topic(), regionId(), idOf(writer), of(position));
  }

  private WriterId idOf(int writer) {
    return new WriterId(regionId().toString(), writer);
  }

  private static WriterProgress of(Position position) {
    return new WriterProgress(position.timeMs, position.number);
  }

  /** The time of the oldest event that is not committed, or {@link Long#MAX_VALUE}. */
  long oldestEventMs() {
    return common.weirUncommitted().keySet().stream()
        .mapToLong(SubscriptionCommitContext::getPhysicalTime)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /** Only on the queue's own thread. Returns false if it has no room. */
  boolean enqueue(Batch batch, long timeMs) {
    if (!view.weirReserve(batch.heapBytes)) {
      return false;
    }
    lastEventNumber = Math.max(lastEventNumber, committed().of(Marks.EVENTS).number) + 1;
    view.weirNameBatch(timeMs, Marks.EVENTS);
    boolean enqueued =
        view.weirEnqueue(batch.tablets, -1, -1, lastEventNumber, batch.heapBytes, generation());
    view.weirUnnameBatch();
    if (enqueued) {
      node.groups.find(group()).ifPresent(group -> group.hostCounts().countBackfilled(batch.rows));
    } else {
      common.weirRelease(batch.heapBytes);
    }
    return enqueued;
  }

  /** Has the queue pass over the entries that it covers. Only before it reads any. */
  void skipThrough(Progress progress) {
    view.weirSkipThrough(Positions.write(progress, regionId()));
  }

  /**
   * Has the queue drop its events, and go on from that index of the WAL. Returns its new
   * generation, or nothing if it is no longer in the given one.
   */
  OptionalLong restart(long generation, long index) {
    // The host's seeks hold this monitor.
    synchronized (view) {
      Progress target;
      Lock lock = common.weirLock().writeLock();
      lock.lock();
      try {
        // From here on no commit is taken, which the target would undo.
        if (!delivers() || !common.weirGeneration().compareAndSet(generation, generation + 1)) {
          return OptionalLong.empty();
        }
        target = committed();
      } finally {
        lock.unlock();
      }
      view.weirSeek(index, Positions.write(target, regionId()), OWN_SEEK);
      return OptionalLong.of(generation + 2);
    }
  }

  /** Has IoTDB work out anew which WAL files it may free. */
  void tellRetention() {
    Replicas.local(host).checkAndUpdateSafeDeletedSearchIndex();
  }

  void lostUnreadable() {
    node.topics.lost(host, LossCause.UNREADABLE, OptionalLong.empty());
  }
}
