package io.weir.iotdb.host.repairs;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.host.consensus.StandIns;
import io.weir.iotdb.host.consensus.Wal;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.List;
import java.util.OptionalLong;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.rpc.subscription.payload.poll.RegionProgress;

/**
 * Gives the stand-in writers of {@link CrashedWal} a position where a new subscription or a seek
 * starts. Without one, the nameless entries before that place would be delivered.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class StandInPositions {
  /** {@code ConsensusPrefetchingQueue}. */
  public interface NamelessView {
    /** Whether the WAL had nameless entries when the queue last looked for its end. */
    @Keeps("weirHasNameless")
    boolean weirHasNameless();

    @Keeps("weirHasNameless")
    void weirHasNameless(boolean any);
  }

  private final Clock clock;

  StandInPositions(Clock clock) {
    this.clock = clock;
  }

  void describe(Weave weave) {
    weave.wire(this);
    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(NamelessView.class)
        .filterCall("mergeTailProgress", 2, "getPhysicalTimes", StandInPositions.class, "note")
        .advise("computeTailRegionProgress", 0, Tail.class)
        .advise("seekToRegionProgress", 1, Seek.class)
        .advise("seekAfterRegionProgress", 1, Seek.class);
  }

  /** The separators between writes have no time either, but two of them are never neighbours. */
  public static List<Long> note(List<Long> times, NamelessView queue) {
    for (int i = 1; i < times.size(); i++) {
      if (times.get(i - 1) <= 0 && times.get(i) <= 0) {
        queue.weirHasNameless(true);
        break;
      }
    }
    return times;
  }

  public RegionProgress atTail(ConsensusPrefetchingQueue queue, RegionProgress tail) {
    if (!((NamelessView) queue).weirHasNameless()) {
      return tail;
    }
    ConsensusReqReader wal = QueueView.of(queue).weirWal();
    long now = clock.wallMs();
    Progress progress =
        Positions.read(tail)
            .reaching(StandIns.writer(true), new Position(now, wal.getCurrentSearchIndex()))
            .reaching(StandIns.writer(false), new Position(now, 0));
    return Positions.write(progress, queue.getConsensusGroupId());
  }

  /** This node's own entries have kept their numbers, so its position says which are before it. */
  public static RegionProgress atSeek(ConsensusPrefetchingQueue queue, RegionProgress target) {
    ConsensusReqReader wal = QueueView.of(queue).weirWal();
    Progress progress = Positions.read(target);
    Position own = progress.byWriter().get(DataNodeFacts.nodeId());
    OptionalLong version =
        own != null && StandIns.areIn(wal)
            ? Wal.versionWith(wal, own.number)
            : OptionalLong.empty();
    if (!version.isPresent()) {
      return target;
    }
    Position standIn = new Position(Wal.modifiedMs(wal, version.getAsLong()), own.number);
    return Positions.write(
        progress.reaching(StandIns.writer(true), standIn), queue.getConsensusGroupId());
  }

  static final class Tail {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This ConsensusPrefetchingQueue queue,
        @Advice.Return(readOnly = false) RegionProgress tail) {
      tail = Wired.get(StandInPositions.class).atTail(queue, tail);
    }
  }

  static final class Seek {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This ConsensusPrefetchingQueue queue,
        @Advice.Argument(value = 0, readOnly = false) RegionProgress target) {
      target = atSeek(queue, target);
    }
  }
}
