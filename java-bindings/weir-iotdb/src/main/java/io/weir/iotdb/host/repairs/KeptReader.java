package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.io.File;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;

/**
 * Lets a queue's WAL reader go on from where it is.
 *
 * <p>The host opens a new reader at the WAL's start for each prefetch round. A backlog then takes
 * quadratic time to read. And since replicated entries count against a round's limit, a former
 * follower with more of them than one round reads never gets past them.
 */
public final class KeptReader extends Repair {
  private static final String RESET = "resetSubscriptionWALPosition";

  /** {@code ConsensusPrefetchingQueue}. */
  public interface OwnerView {
    @Calls("closeSubscriptionWALIterator")
    void weirCloseWalReader();
  }

  /** {@code ProgressWALIterator}. */
  public interface View {
    @Reads("nextReady")
    IndexedConsensusRequest weirNextEntry();

    @Reads("walFiles")
    File[] weirFiles();

    @Reads("currentFileIndex")
    int weirFileIndex();
  }

  public KeptReader() {
    super("kept-reader", ConsensusBroker.NAME);
  }

  /** A host that keeps its reader resets it only when it must, and that must not be swallowed. */
  @Override
  boolean hasFault(HostClasses host) {
    return host.calls(Names.CONSENSUS_QUEUE, "tryCatchUpFromWAL", RESET);
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.WAL_ITERATOR).implement(View.class);
    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(OwnerView.class)
        .advise(RESET, 1, Keep.class)
        .advise("appendRealtimeRequest", 5, CloseAfterFault.class)
        .advise("applySeekResetUnderWriteLock", 1, CloseAtSeek.class);
  }

  /**
   * Whether the reader's next entries include all that a new reader at that index would add. A
   * replicated entry's index is negative.
   */
  public static boolean leadsTo(Object hostReader, long searchIndex) {
    View reader = (View) hostReader;
    IndexedConsensusRequest next = reader == null ? null : reader.weirNextEntry();
    if (next == null || next.getSearchIndex() > searchIndex) {
      return false;
    }
    // A reader whose file has expired would lose count of the files, and pass over the next one.
    File[] files = reader.weirFiles();
    int current = reader.weirFileIndex();
    return current >= 0 && current < files.length && files[current].exists();
  }

  static final class Keep {
    private Keep() {}

    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.FieldValue("subscriptionWALIterator") Object reader,
        @Advice.Argument(0) long searchIndex) {
      return leadsTo(reader, searchIndex);
    }
  }

  /** The reader has passed the entry that failed, so only a new one can try it again. */
  static final class CloseAfterFault {
    private CloseAfterFault() {}

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object queue, @Advice.Thrown Throwable fault) {
      if (fault != null) {
        ((OwnerView) queue).weirCloseWalReader();
      }
    }
  }

  static final class CloseAtSeek {
    private CloseAtSeek() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object queue) {
      ((OwnerView) queue).weirCloseWalReader();
    }
  }
}
