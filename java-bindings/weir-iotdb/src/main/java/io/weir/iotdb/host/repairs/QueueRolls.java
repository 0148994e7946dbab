package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/**
 * Keeps subscriptions from rolling the WAL.
 *
 * <p>A queue rolls it to get at buffered entries: at a subscribe, at a seek, and whenever its
 * reader is at the end while a write is under way. Several queues roll several times inside one
 * write. A replica that catches up from the WAL then gets only the first part of that write, for
 * good.
 */
public final class QueueRolls extends Repair {
  /** Whether this thread is inside a method of a queue. The WAL is not told who rolls it. */
  private final ThreadLocal<Boolean> inQueue = ThreadLocal.withInitial(() -> false);

  public QueueRolls() {
    super("queue-rolls", ConsensusBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    WalSync.describe(weave);
    weave.on(Names.WAL_NODE).advise("rollWALFile", 0, Roll.class);
    weave
        .on(Names.CONSENSUS_QUEUE)
        .advise("computeTailRegionProgress", 0, InQueue.class)
        .advise("seekToRegionProgress", 1, InQueue.class)
        .advise("seekAfterRegionProgress", 1, InQueue.class)
        .filterCall(
            "ensureSubscriptionWalReadable", 1, "getCurrentSearchIndex", QueueRolls.class, "atEnd");
  }

  /**
   * Tells the host that its reader has had everything, so that it neither rolls nor starts the file
   * anew. A finished write that has not reached the queue in memory is put where the reader looks.
   */
  public static long atEnd(long lastIndex, ConsensusPrefetchingQueue queue) {
    long next = queue.getCurrentReadSearchIndex();
    if (next <= Replicas.lastFinishedWrite(queue) && !isPending(QueueView.of(queue), next)) {
      WalSync.awaitIfBuffered(QueueView.of(queue).weirWal());
    }
    return -1;
  }

  private static boolean isPending(QueueView queue, long index) {
    IndexedConsensusRequest first = queue.weirPendingEntries().peek();
    return first != null && first.getSearchIndex() <= index;
  }

  public void setInQueue(boolean inside) {
    inQueue.set(inside);
  }

  public boolean syncsInstead(ConsensusReqReader wal) {
    if (inQueue.get()) {
      WalSync.await(wal);
    }
    return inQueue.get();
  }

  static final class InQueue {
    @Advice.OnMethodEnter
    static void enter() {
      Wired.get(QueueRolls.class).setInQueue(true);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit() {
      Wired.get(QueueRolls.class).setInQueue(false);
    }
  }

  static final class Roll {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This WALNode wal) {
      return Wired.get(QueueRolls.class).syncsInstead(wal);
    }
  }
}
