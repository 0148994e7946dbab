package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.HeldProgress;
import io.weir.iotdb.host.consensus.StandIns;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.storageengine.dataregion.wal.io.ProgressWALReader;

/**
 * Gives the entries of a WAL file that was open at a crash a writer again.
 *
 * <p>The host's recovery strips each entry's writer, time and sequence number. A queue that resumes
 * then passes over them, and on a follower merges them into one request that cannot be decoded.
 * Those that the node replicates afterwards arrive without a time, and the replica delivers them
 * without end.
 *
 * <p>They are read as the entries of a stand-in writer, stamped with the time of the recovery, so
 * the host tracks their commits like any others. The real writer cannot be used: a commit at that
 * time would make the other replicas pass over entries that are still owed. No file is changed.
 * Only a stand-in's own commits cover its entries, since the real writers' times follow the fastest
 * clock of the cluster and say nothing about this node's files.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class CrashedWal extends Repair {
  /** {@code ProgressWALIterator}. */
  public interface PlaceView {
    @Reads("currentReader")
    ProgressWALReader weirEntry();

    @Reads("currentReaderVersionId")
    long weirFileVersion();

    @Reads("liveWalNode")
    ConsensusReqReader weirWal();

    @Reads("pendingRequests")
    List<?> weirBegunWrite();

    @Reads("pendingSearchIndex")
    long weirBegunIndex();

    @Reads("pendingNodeId")
    int weirBegunWriter();

    @Reads("pendingPhysicalTime")
    long weirBegunTime();
  }

  private final Clock clock;

  public CrashedWal(Clock clock) {
    super(StandIns.PART, ConsensusBroker.NAME);
    this.clock = clock;
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    weave
        .on(Names.WAL_ITERATOR)
        .implement(PlaceView.class)
        .filterCall("advance", 1, "getCurrentEntryNodeId", CrashedWal.class, "writer")
        .filterCall("advance", 1, "getCurrentEntryLocalSeq", CrashedWal.class, "sequence")
        .filterCall("advance", 1, "getCurrentEntryPhysicalTime", CrashedWal.class, "time")
        .filterCall("isWalFileCovered", 2, "getNodeIds", CrashedWal.class, "requireWriters");
    weave
        .on(Names.CONSENSUS_QUEUE)
        .advise("isWriterProgressCoveredForWalFastForward", 3, Timeless.class)
        .filterCall(
            "refreshWriterSafeFrontiers",
            0,
            "snapshotEffectiveSafePts",
            CrashedWal.class,
            "withOwnTime");

    weave.on(Names.WAL_NODE).implement(StandIns.LogView.class);
    new StandInPositions(clock).describe(weave);
    StandInOrder.describe(weave);
    HeldProgress.describe(weave);
  }

  private static boolean isWhole(PlaceView place) {
    return place.weirEntry().getCurrentEntryNodeId() >= 0
        && place.weirEntry().getCurrentEntryPhysicalTime() > 0;
  }

  /** A local entry has kept its search index, which serves as its number. */
  private static boolean isLocal(PlaceView place) {
    return place.weirEntry().getCurrentEntryNodeId() < 0
        && place.weirEntry().getCurrentEntryLocalSeq() >= 0;
  }

  /** A write that began in the file before keeps the name that it has there. */
  private static boolean continuesWrite(PlaceView place) {
    return isLocal(place)
        && !place.weirBegunWrite().isEmpty()
        && place.weirBegunIndex() == place.weirEntry().getCurrentEntryLocalSeq();
  }

  public static int writer(int stored, PlaceView place) {
    if (isWhole(place)) {
      return stored;
    }
    return continuesWrite(place) ? place.weirBegunWriter() : StandIns.writer(isLocal(place));
  }

  public static long sequence(long stored, PlaceView place) {
    return isWhole(place) || isLocal(place)
        ? stored
        : StandIns.number(place.weirFileVersion(), place.weirEntry().getCurrentEntryIndex());
  }

  public static long time(long stored, PlaceView place) {
    if (isWhole(place)) {
      return stored;
    }
    return continuesWrite(place)
        ? place.weirBegunTime()
        : StandIns.timeMs(place.weirWal(), place.weirFileVersion());
  }

  /**
   * An entry waits until the leader's own time has passed it. After a restart, a lone replica has
   * none until its next write, which cannot be earlier than now.
   */
  public Map<Integer, Long> withOwnTime(Map<Integer, Long> timeByWriter, Object queue) {
    int node = DataNodeFacts.nodeId();
    if (timeByWriter.getOrDefault(node, 0L) > 0) {
      return timeByWriter;
    }
    Map<Integer, Long> all = new HashMap<>(timeByWriter);
    all.put(node, clock.wallMs());
    return all;
  }

  /**
   * The host skips a file in which no entry with a writer is owed. That is safe only if it has such
   * entries: a follower's crashed file has none.
   */
  public static List<Short> requireWriters(List<Short> writers, Object reader) {
    return writers.stream().anyMatch(writer -> writer >= 0) ? writers : Collections.emptyList();
  }

  /** Nor may it skip a file for an entry without a time, which looks older than any commit. */
  static final class Timeless {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) long time, @Advice.Return(readOnly = false) boolean covered) {
      covered = covered && time > 0;
    }
  }
}
