package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;

/**
 * Keeps subscriptions from rolling the WAL.
 *
 * <p>A queue rolls it to get at buffered entries: at a subscribe, at a seek, and whenever its
 * reader is at the end while a write is under way. Several queues roll several times inside one
 * write. A replica that catches up from the WAL then gets only the first part of that write, for
 * good.
 */
public final class QueueRolls extends Repair {
  private static final ThreadLocal<Boolean> IN_QUEUE = ThreadLocal.withInitial(() -> false);

  public QueueRolls() {
    super("queue-rolls", ConsensusBroker.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return true;
  }

  @Override
  public void describe(Weave weave) {
    WalSync.describe(weave);
    Replicas.describe(weave);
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
  public static long atEnd(long lastIndex, Object host) {
    QueueView queue = (QueueView) host;
    long next = queue.getCurrentReadSearchIndex();
    if (next <= Replicas.lastFinishedWrite(queue) && !isPending(queue, next)) {
      WalSync.awaitIfBuffered(queue.weirWal());
    }
    return -1;
  }

  private static boolean isPending(QueueView queue, long index) {
    Object first = queue.weirPendingEntries().peek();
    return first != null && ((IndexedConsensusRequest) first).getSearchIndex() <= index;
  }

  public static void inQueue(boolean inside) {
    IN_QUEUE.set(inside);
  }

  public static boolean syncsInstead(Object wal) {
    if (IN_QUEUE.get()) {
      WalSync.await((ConsensusReqReader) wal);
    }
    return IN_QUEUE.get();
  }

  static final class InQueue {
    private InQueue() {}

    @Advice.OnMethodEnter
    static void enter() {
      inQueue(true);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit() {
      inQueue(false);
    }
  }

  static final class Roll {
    private Roll() {}

    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This Object wal) {
      return syncsInstead(wal);
    }
  }
}
