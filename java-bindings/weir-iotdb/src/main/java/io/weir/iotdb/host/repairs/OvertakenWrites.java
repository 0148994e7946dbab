package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.PeerSeams;
import io.weir.iotdb.host.common.ReplicaGaps;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.weave.Weave;
import java.util.Set;
import java.util.function.Predicate;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.commons.pipe.datastructure.resource.PersistentResource;
import org.apache.iotdb.db.pipe.event.realtime.PipeRealtimeEvent;
import org.apache.iotdb.db.pipe.source.dataregion.realtime.PipeRealtimeDataRegionSource;

/**
 * Keeps a pipe topic's progress from passing a write that its replica has yet to get.
 *
 * <p>A replica can apply a peer's later write first. If it leads meanwhile, the commit of that
 * write covers the earlier one too, and the next start of the pipe passes over it, on any node. So
 * what lies past a gap moves no {@linkplain PipeProgress progress}.
 */
@SuppressWarnings("UnusedVariable") // Advice gives its result by assigning a parameter.
public final class OvertakenWrites extends PipeSourceRepair {
  public OvertakenWrites() {
    super("overtaken-writes", PipeBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    PeerSeams.describe(weave);
    weave.on(LIVE + "Source").advise("extract", 1, Extracts.class);
    weave
        .on(HISTORY)
        .advise(
            "prepareProgressReportResourcesForHistoricalTsFileQueryPriorityOrder", 1, Plans.class);
  }

  public static void withhold(PipeRealtimeDataRegionSource source, PipeRealtimeEvent entry) {
    if (ReplicaGaps.reachesGap(source.getPipeName(), source.getDataRegionId())
        .test(entry.getProgressIndex())) {
      PipeProgress.withhold(entry.getEvent());
    }
  }

  /**
   * The history stores its progress after some of its files, and at its end. Returns whether the
   * end must not. An entry that comes later follows the whole history, so the gaps of now count.
   */
  public static boolean withholdHistory(
      String pipe, int region, Set<PersistentResource> reporting, ProgressIndex end) {
    Predicate<ProgressIndex> reachesGap = ReplicaGaps.reachesGap(pipe, region);
    reporting.removeIf(file -> reachesGap.test(file.getProgressIndex()));
    return reachesGap.test(end);
  }

  static final class Extracts {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This PipeRealtimeDataRegionSource source,
        @Advice.Argument(0) PipeRealtimeEvent entry) {
      withhold(source, entry);
    }
  }

  static final class Plans {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("pipeName") String pipe,
        @Advice.FieldValue("dataRegionId") int region,
        @Advice.FieldValue("historicalProgressReportResources") Set<PersistentResource> reporting,
        @Advice.FieldValue("maxHistoricalProgressIndex") ProgressIndex end,
        @Advice.FieldValue(value = "shouldReportMaxHistoricalProgressIndex", readOnly = false)
            boolean reportsEnd) {
      if (withholdHistory(pipe, region, reporting, end)) {
        reportsEnd = false;
      }
    }
  }
}
