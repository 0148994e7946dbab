package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.weave.Weave;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterProgress;

/**
 * Delivers the write that follows one which failed in part.
 *
 * <p>A write that stores some rows and refuses others, such as those past their TTL, is in the WAL
 * but does not use its number up. The next write gets the same one. A queue that has read the first
 * takes the second for a repeat, and passes over it.
 */
@SuppressWarnings("UnusedVariable") // Advice sets the result by assigning to it.
public final class RefusedWrites extends Repair {
  public RefusedWrites() {
    super("refused-writes", ConsensusBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.CONSENSUS_QUEUE).advise("isBeforeLocalCursor", 1, Behind.class);
  }

  public static boolean reusesNumber(
      IndexedConsensusRequest entry, Map<Integer, WriterProgress> lastReadByWriter) {
    WriterProgress last = lastReadByWriter.get(entry.getNodeId());
    return last != null
        && last.getLocalSeq() == entry.getProgressLocalSeq()
        && last.getPhysicalTime() < entry.getPhysicalTime();
  }

  static final class Behind {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) IndexedConsensusRequest entry,
        @Advice.FieldValue("materializedProgressByWriter") Map<Integer, WriterProgress> lastRead,
        @Advice.Return(readOnly = false) boolean behind) {
      behind = behind && !reusesNumber(entry, lastRead);
    }
  }
}
