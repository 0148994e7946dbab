package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.PeerSeams;
import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.replica.Gaps;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.commons.consensus.index.ComparableConsensusRequest;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.commons.pipe.datastructure.resource.PersistentResource;
import org.apache.iotdb.commons.utils.RetryUtils;
import org.apache.iotdb.consensus.IConsensus;
import org.apache.iotdb.consensus.iot.IoTConsensus;
import org.apache.iotdb.db.consensus.DataRegionConsensusImpl;
import org.apache.iotdb.db.pipe.event.realtime.PipeRealtimeEvent;
import org.apache.iotdb.db.pipe.source.dataregion.realtime.PipeRealtimeDataRegionSource;
import org.apache.iotdb.db.storageengine.dataregion.DataRegion;

/**
 * Keeps a pipe topic's progress from passing a write that its replica has yet to get.
 *
 * <p>A replica can apply a peer's later write first. If it leads meanwhile, the commit of that
 * write covers the earlier one too, and the next start of the pipe passes over it, on any node. So
 * what lies past a gap moves no {@linkplain PipeProgress progress}.
 */
@SuppressWarnings("UnusedVariable") // Advice gives its result by assigning a parameter.
public final class OvertakenWrites extends Repair {
  public OvertakenWrites() {
    super("overtaken-writes", PipeBroker.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return OldestFirst.sortsHistory(host);
  }

  @Override
  public void describe(Weave weave) {
    PeerSeams.describe(weave);
    Stamps.describe(weave);
    weave
        .on(
            "org.apache.iotdb.db.consensus.statemachine.dataregion."
                + "IoTConsensusDataRegionStateMachine")
        .advise("write", 1, Applies.class);
    weave.on(OldestFirst.LIVE + "Source").advise("extract", 1, Extracts.class);
    weave
        .on(OldestFirst.HISTORY)
        .advise(
            "prepareProgressReportResourcesForHistoricalTsFileQueryPriorityOrder", 1, Plans.class);
  }

  private static Optional<Gaps> gapsOf(int region) {
    IConsensus replicas = DataRegionConsensusImpl.getInstance();
    return replicas instanceof IoTConsensus
        ? Optional.ofNullable(((IoTConsensus) replicas).getImpl(new DataRegionId(region)))
            .map(PeerSeams::gapsOf)
        : Optional.empty();
  }

  /** The node and number of a peer's write; empty for all else. */
  private static Map<Integer, Long> ofPeer(Object write) {
    Map<Integer, Long> entry =
        write instanceof ComparableConsensusRequest
            ? Stamps.lastEntries(((ComparableConsensusRequest) write).getProgressIndex())
            : Collections.emptyMap();
    return entry.containsKey(DataNodeFacts.nodeId()) ? Collections.emptyMap() : entry;
  }

  public static void applies(DataRegion data, Object write) {
    ofPeer(write).forEach((node, number) -> applies(data.getDataRegionId(), node, number));
  }

  private static void applies(int region, int node, long number) {
    gapsOf(region).ifPresent(gaps -> gaps.applies(node, number, () -> lastStored(region, node)));
  }

  private static long lastStored(int region, int node) {
    return Stamps.lastEntry(Stamps.ofFiles(new DataRegionId(region)), node);
  }

  public static void applied(DataRegion data, Object write, TSStatus result) {
    if (RetryUtils.needRetryForWrite(result.getCode())) {
      gapsOf(data.getDataRegionId()).ifPresent(gaps -> ofPeer(write).forEach(gaps::refused));
    }
  }

  /** Tells the progress that would cover an entry which is missing now. */
  private static Predicate<ProgressIndex> reachesGap(String pipe, int region) {
    Map<Integer, Long> missing =
        gapsOf(region)
            .filter(gaps -> Pipes.isOfTopic(pipe))
            .map(Gaps::firstMissing)
            .orElse(Collections.emptyMap());
    return index ->
        missing.entrySet().stream()
            .anyMatch(
                gap -> Stamps.lastEntries(index).getOrDefault(gap.getKey(), 0L) >= gap.getValue());
  }

  public static void withhold(PipeRealtimeDataRegionSource source, PipeRealtimeEvent entry) {
    if (reachesGap(source.getPipeName(), source.getDataRegionId()).test(entry.getProgressIndex())) {
      PipeProgress.withhold(entry.getEvent());
    }
  }

  /**
   * The history stores its progress after some of its files, and at its end. Returns whether the
   * end must not. An entry that comes later follows the whole history, so the gaps of now count.
   */
  public static boolean withholdHistory(
      String pipe, int region, Set<PersistentResource> reporting, ProgressIndex end) {
    Predicate<ProgressIndex> reachesGap = reachesGap(pipe, region);
    reporting.removeIf(file -> reachesGap.test(file.getProgressIndex()));
    return reachesGap.test(end);
  }

  static final class Applies {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("region") DataRegion region, @Advice.Argument(0) Object write) {
      applies(region, write);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("region") DataRegion region,
        @Advice.Argument(0) Object write,
        @Advice.Return TSStatus result) {
      applied(region, write, result);
    }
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
