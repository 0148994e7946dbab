package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/**
 * Has the history of a pipe topic go by time, and end on the values that the database has.
 *
 * <p>The host sends all files of late rows after all others, however old their rows are. And when a
 * pipe starts again, it sends a whole file if a part of it is not committed, as after a compaction,
 * but not the committed files that overwrite its rows.
 */
@SuppressWarnings("UnusedVariable") // Advice gives its result by assigning a parameter.
public final class HistoryOrder extends PipeSourceRepair {
  /** {@code PipeHistoricalDataRegionTsFileAndDeletionSource}. */
  public interface HistoryView {
    @Reads("pipeName")
    String weirPipe();

    /** The host then reports its progress in a way that suits any order of the files. */
    @Calls("shouldUseHistoricalTsFileQueryPriorityOrder")
    boolean weirGoesByPriority();

    /** The files that are to be sent, by time partition, while the host chooses them. */
    @Keeps("weirChosen")
    Map<Long, List<TsFileResource>> weirChosen();

    @Keeps("weirChosen")
    void weirChosen(Map<Long, List<TsFileResource>> files);
  }

  public HistoryOrder() {
    super("history-order", PipeBroker.NAME, OldestFirst.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave
        .on(HISTORY)
        .implement(HistoryView.class)
        .advise("extractTsFiles", 3, Chooses.class)
        .advise("mayTsFileContainUnprocessedData", 1, IsOwed.class)
        .advise("sortExtractedResources", 1, Sorted.class);
  }

  private static boolean isMended(HistoryView history) {
    return Pipes.isOfTopic(history.weirPipe()) && history.weirGoesByPriority();
  }

  public static void beginChoice(HistoryView history) {
    history.weirChosen(isMended(history) ? new HashMap<>() : null);
  }

  /** The host asks about a partition's files in the order in which they overwrite each other. */
  public static boolean isOwed(HistoryView history, TsFileResource file, boolean uncommitted) {
    if (history.weirChosen() == null) {
      return uncommitted;
    }
    List<TsFileResource> chosen =
        history.weirChosen().computeIfAbsent(file.getTimePartition(), key -> new ArrayList<>());
    boolean owed = uncommitted || (!file.isSeq() && overlapsAny(file, chosen));
    if (owed) {
      chosen.add(file);
    }
    return owed;
  }

  private static boolean overlapsAny(TsFileResource file, List<TsFileResource> others) {
    return others.stream().map(TopicFiles::span).anyMatch(TopicFiles.span(file)::overlaps);
  }

  /** A history that goes by priority has no deletions, so it is all files. */
  public static void sort(HistoryView history, List<?> files) {
    if (isMended(history)) {
      TopicFiles.sortOldestFirst(files, TsFileResource.class::cast);
    }
  }

  static final class Chooses {
    @Advice.OnMethodEnter
    static void enter(@Advice.This Object history) {
      beginChoice((HistoryView) history);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object history) {
      ((HistoryView) history).weirChosen(null);
    }
  }

  static final class IsOwed {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object history,
        @Advice.Argument(0) TsFileResource file,
        @Advice.Return(readOnly = false) boolean owed) {
      owed = isOwed((HistoryView) history, file, owed);
    }
  }

  static final class Sorted {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object history, @Advice.Argument(0) List<?> files) {
      sort((HistoryView) history, files);
    }
  }
}
