package io.weir.iotdb.host.repairs;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.StandIns;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Wal;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Weave;
import java.util.List;
import java.util.OptionalLong;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;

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

  private StandInPositions() {}

  static void describe(Weave weave) {
    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(NamelessView.class)
        .filterCall("mergeTailProgress", 2, "getPhysicalTimes", StandInPositions.class, "note")
        .advise("computeTailRegionProgress", 0, Tail.class)
        .advise("seekToRegionProgress", 1, Seek.class)
        .advise("seekAfterRegionProgress", 1, Seek.class);
  }

  /** The separators between writes have no time either, but two of them are never neighbours. */
  public static List<Long> note(List<Long> times, Object queue) {
    for (int i = 1; i < times.size(); i++) {
      if (times.get(i - 1) <= 0 && times.get(i) <= 0) {
        ((NamelessView) queue).weirHasNameless(true);
        break;
      }
    }
    return times;
  }

  public static Object atTail(Object host, Object tail) {
    if (!((NamelessView) host).weirHasNameless()) {
      return tail;
    }
    QueueView queue = (QueueView) host;
    long now = System.currentTimeMillis();
    Progress progress =
        Positions.read(tail)
            .reaching(
                StandIns.writer(true), new Position(now, queue.weirWal().getCurrentSearchIndex()))
            .reaching(StandIns.writer(false), new Position(now, 0));
    return Positions.write(progress, queue.weirRegionId());
  }

  /** This node's own entries have kept their numbers, so its position says which are before it. */
  public static Object atSeek(Object host, Object target) {
    QueueView queue = (QueueView) host;
    Progress progress = Positions.read(target);
    Position own = progress.byWriter().get(DataNodeFacts.nodeId());
    OptionalLong version =
        own != null && StandIns.areIn(queue.weirWal())
            ? Wal.versionWith(queue.weirWal(), own.number)
            : OptionalLong.empty();
    if (!version.isPresent()) {
      return target;
    }
    Position standIn =
        new Position(Wal.modifiedMs(queue.weirWal(), version.getAsLong()), own.number);
    return Positions.write(progress.reaching(StandIns.writer(true), standIn), queue.weirRegionId());
  }

  static final class Tail {
    private Tail() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object queue,
        @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) Object tail) {
      tail = atTail(queue, tail);
    }
  }

  static final class Seek {
    private Seek() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object queue,
        @Advice.Argument(value = 0, readOnly = false, typing = Assigner.Typing.DYNAMIC)
            Object target) {
      target = atSeek(queue, target);
    }
  }
}
