package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.OwnWrites;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.db.subscription.broker.consensus.ProgressWALIterator;

/**
 * Delivers the write that follows one which failed in part.
 *
 * <p>A write that a stop cuts short, or of which some rows are past their TTL, is in the WAL but
 * does not use its number up. The next write gets the same one. A queue that has read or committed
 * the first goes on from the next number, and so passes over the second.
 *
 * <p>A replica can likewise store a part of a peer's write, which then comes again under its name.
 *
 * <p>So a queue's readers hand a failed write over under the number before, and with no index.
 */
@SuppressWarnings("UnusedVariable") // Advice sets the result by assigning to it.
public final class RefusedWrites extends Repair {
  private static final long NO_INDEX = -1;

  /** {@code ProgressWALIterator}. */
  public interface FailuresView {
    /** Null in a reader that only looks for a place. */
    @Keeps("weirFailedWrites")
    FailedWrites weirFailedWrites();

    @Keeps("weirFailedWrites")
    void weirFailedWrites(FailedWrites failed);
  }

  public RefusedWrites() {
    super("refused-writes", ConsensusBroker.NAME, WholeWrites.NAME);
  }

  @Override
  public void describe(Weave weave) {
    WalSync.describe(weave);
    weave.uses(FailedWrites.class);
    OwnWrites.describe(weave);
    weave.on(Names.CONSENSUS_QUEUE).advise("createSubscriptionWALIterator", 1, Opened.class);
    weave
        .on(Names.WAL_ITERATOR)
        .implement(FailuresView.class)
        .advise("flushPending", 0, Read.class);
  }

  public static void attach(ProgressWALIterator reader, ConsensusPrefetchingQueue queue) {
    if (reader != null) {
      ((FailuresView) reader).weirFailedWrites(new FailedWrites(queue));
    }
  }

  public static IndexedConsensusRequest renumbered(Object reader, IndexedConsensusRequest write) {
    FailedWrites failed = ((FailuresView) reader).weirFailedWrites();
    if (failed == null
        || write == null
        || !failed.includes(write, (WholeWrites.ReaderView) reader)) {
      return write;
    }
    return new IndexedConsensusRequest(
            NO_INDEX, write.getProgressLocalSeq() - 1, write.getRequests())
        .setPhysicalTime(write.getPhysicalTime())
        .setNodeId(write.getNodeId());
  }

  static final class Opened {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This ConsensusPrefetchingQueue queue, @Advice.Return ProgressWALIterator reader) {
      attach(reader, queue);
    }
  }

  static final class Read {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object reader,
        @Advice.Return(readOnly = false) IndexedConsensusRequest write) {
      write = renumbered(reader, write);
    }
  }
}
