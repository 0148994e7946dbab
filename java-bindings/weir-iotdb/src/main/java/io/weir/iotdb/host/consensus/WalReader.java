package io.weir.iotdb.host.consensus;

import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Seams;
import java.io.File;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;
import org.apache.iotdb.db.storageengine.dataregion.wal.utils.WALFileUtils;

/**
 * Lets a queue's WAL reader go on from where it is.
 *
 * <p>The host opens a new reader at the WAL's start for each prefetch round. A backlog then takes
 * quadratic time to read. And since replicated entries count against a round's limit, a former
 * follower with more of them than one round reads never gets past them.
 */
public final class WalReader {
  private WalReader() {}

  /** {@code ProgressWALIterator}. */
  public interface View {
    @Reads("nextReady")
    IndexedConsensusRequest weirNextEntry();

    @Reads("walFiles")
    File[] weirFiles();

    @Reads("currentFileIndex")
    int weirFileIndex();
  }

  static void describe(Seams queue, Seams reader) {
    reader.implement(View.class);
    queue
        .advise("resetSubscriptionWALPosition", 1, Keep.class)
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

  /** The search index of the oldest entry that the WAL still has, or of its next one. */
  static long firstIndex(ConsensusReqReader wal) {
    File[] files =
        wal instanceof WALNode
            ? WALFileUtils.listAllWALFiles(((WALNode) wal).getLogDirectory())
            : null;
    // A file is named after the last index before it.
    long before = wal.getCurrentSearchIndex();
    for (File file : files == null ? new File[0] : files) {
      before = Math.min(before, WALFileUtils.parseStartSearchIndex(file.getName()));
    }
    return before + 1;
  }

  /** Puts all entries so far on disk, where a reader finds them. */
  static void makeReadable(ConsensusReqReader wal) {
    if (wal instanceof WALNode) {
      ((WALNode) wal).rollWALFile();
    }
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
        ((Views.QueueView) queue).weirCloseWalReader();
      }
    }
  }

  static final class CloseAtSeek {
    private CloseAtSeek() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object queue) {
      ((Views.QueueView) queue).weirCloseWalReader();
    }
  }
}
