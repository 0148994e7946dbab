package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.Queue;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/**
 * Keeps the progress of a pipe topic's history from passing rows that are not sent yet.
 *
 * <p>The host stores a file's numbers as its time partition's {@linkplain PipeProgress progress},
 * unless they cover a later file. But two files can together cover one that has the writes of two
 * nodes. And another replica has the same writes in other files, which they may cover too. See
 * {@link PartitionProgress}.
 */
@SuppressWarnings("UnusedVariable") // Advice gives its result by assigning a parameter.
public final class HistoryProgress extends PipeSourceRepair {
  /** {@code PipeHistoricalDataRegionTsFileAndDeletionSource}. */
  public interface ProgressView {
    @Reads("pipeName")
    String weirPipeName();

    @Reads("startIndex")
    ProgressIndex weirAtStart();

    @Reads("maxSuppliedHistoricalProgressReportIndex")
    ProgressIndex weirSinceStart();

    /** A history that stores its progress by partition has no deletions. */
    @Reads("pendingQueue")
    Queue<TsFileResource> weirUnsent();
  }

  public HistoryProgress() {
    super("history-progress", PipeBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave
        .on(HISTORY)
        .implement(ProgressView.class)
        .advise("getHistoricalProgressIndexAfterResource", 1, Stores.class)
        .advise("isProgressIndexCoveredByTimePartitionProgressIndex", 3, IsCovered.class);
  }

  static final class Stores {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object history,
        @Advice.Argument(0) TsFileResource file,
        @Advice.Return(readOnly = false) ProgressIndex progress) {
      progress = PartitionProgress.after((ProgressView) history, file, progress);
    }
  }

  static final class IsCovered {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object history,
        @Advice.Argument(0) Object file,
        @Advice.Argument(1) ProgressIndex numbers,
        @Advice.Return(readOnly = false) boolean covered) {
      covered = covered || PartitionProgress.wasSentFromHere((ProgressView) history, file, numbers);
    }
  }
}
