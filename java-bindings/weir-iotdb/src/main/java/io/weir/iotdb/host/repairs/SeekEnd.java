package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/**
 * Keeps a seek to the newest position from skipping the writes that run beside it.
 *
 * <p>The host looks through the WAL's files for the first entry after the position. If it finds
 * none, it goes on after the last entry that exists by then, though it has not seen those that were
 * written while it looked.
 */
public final class SeekEnd extends Repair {
  /** {@code ConsensusPrefetchingQueue}. */
  public interface SeekingView {
    /** The first index that the seek in progress may not see; 0 outside a seek. */
    @Keeps("weirUnseenIndex")
    long weirUnseenIndex();

    @Keeps("weirUnseenIndex")
    void weirUnseenIndex(long index);
  }

  public SeekEnd() {
    super("seek-end", ConsensusBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(SeekingView.class)
        .advise("seekToRegionProgress", 1, Seeks.class)
        .advise("seekAfterRegionProgress", 1, Seeks.class)
        .filterCall(
            "scanReplayStartForRequests", 3, "nextSearchIndexAfterCurrent", SeekEnd.class, "end");
  }

  public static void begins(ConsensusPrefetchingQueue queue) {
    ((SeekingView) queue).weirUnseenIndex(Replicas.lastFinishedWrite(queue) + 1);
  }

  public static long end(long next, SeekingView queue) {
    long unseen = queue.weirUnseenIndex();
    return unseen > 0 ? Math.min(next, unseen) : next;
  }

  static final class Seeks {
    @Advice.OnMethodEnter
    static void enter(@Advice.This ConsensusPrefetchingQueue queue) {
      begins(queue);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This ConsensusPrefetchingQueue queue) {
      ((SeekingView) queue).weirUnseenIndex(0);
    }
  }
}
