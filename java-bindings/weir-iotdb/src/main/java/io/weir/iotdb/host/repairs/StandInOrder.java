package io.weir.iotdb.host.repairs;

import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.StandIns;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.apache.iotdb.db.subscription.event.SubscriptionEvent;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/**
 * Keeps the entries of {@link CrashedWal} at their place in the WAL.
 *
 * <p>The host merges its writers' entries by time, and hands its events out by time. A stand-in's
 * time is that of the recovery, so rows that were written while the node was down would pass its
 * entries. In both places these go by the time of the last entry before them instead. Their own
 * time stays, since commits are stored with it.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result by assigning to it.
public final class StandInOrder {
  /**
   * A stand-in's entry or event. For a reader of the WAL, the next such entry; for a queue, the
   * last.
   */
  public interface Placed {
    @Keeps("weirPlaceMs")
    long weirPlaceMs();

    @Keeps("weirPlaceMs")
    void weirPlaceMs(long timeMs);
  }

  /** {@code ConsensusPrefetchingQueue}. */
  public interface MergingView {
    @Reads("orderedWriterReplay")
    Map<Integer, LaneView> weirLanes();

    /** Of the last event from the WAL that is no stand-in's. */
    @Keeps("weirLastNamed")
    SubscriptionCommitContext weirLastNamed();

    @Keeps("weirLastNamed")
    void weirLastNamed(SubscriptionCommitContext context);
  }

  /** {@code ConsensusPrefetchingQueue.WriterReplayState}. */
  public interface LaneView {
    @Reads("head")
    IndexedConsensusRequest weirHead();
  }

  private StandInOrder() {}

  static void describe(Weave weave) {
    weave.on(Names.WAL_ITERATOR).implement(Placed.class).advise("flushPending", 0, Read.class);
    weave
        .on("org.apache.iotdb.consensus.common.request.IndexedConsensusRequest")
        .implement(Placed.class);
    weave.on(Names.EVENT).implement(Placed.class).advise("compareTo", 1, Compared.class);
    weave.on(Names.CONSENSUS_QUEUE + "$WriterReplayState").implement(LaneView.class);
    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(MergingView.class)
        .implement(Placed.class)
        .advise("prepareEntry", 1, Taken.class)
        .filterCall("driveOrderedWriterReplay", 6, "getPhysicalTime", StandInOrder.class, "ofHead")
        .advise("retainEventMemory", 2, Made.class);
  }

  public static void read(Placed reader, IndexedConsensusRequest entry) {
    if (StandIns.is(entry.getNodeId())) {
      ((Placed) entry).weirPlaceMs(reader.weirPlaceMs());
    } else {
      reader.weirPlaceMs(entry.getPhysicalTime());
    }
  }

  /** The time by which a writer's next entry is merged, given its own. */
  public static long ofHead(long timeMs, MergingView queue) {
    for (LaneView lane : queue.weirLanes().values()) {
      IndexedConsensusRequest head = lane.weirHead();
      if (head != null && StandIns.is(head.getNodeId()) && head.getPhysicalTime() == timeMs) {
        return ((Placed) head).weirPlaceMs();
      }
    }
    return timeMs;
  }

  public static void made(MergingView queue, SubscriptionEvent event) {
    SubscriptionCommitContext context = event.getCommitContext();
    SubscriptionCommitContext before = queue.weirLastNamed();
    if (isStandIns(event)) {
      boolean follows = before != null && before.getSeekGeneration() == context.getSeekGeneration();
      ((Placed) event)
          .weirPlaceMs(
              Math.max(follows ? before.getPhysicalTime() : 0, ((Placed) queue).weirPlaceMs()));
    } else if (!context.hasWriterProgress() || context.getWriterId().getNodeId() != Marks.EVENTS) {
      // A load that is sent again has the time of its last commit, past entries that are to come.
      queue.weirLastNamed(context);
    }
  }

  public static void taken(Placed queue, IndexedConsensusRequest entry) {
    if (StandIns.is(entry.getNodeId())) {
      queue.weirPlaceMs(((Placed) entry).weirPlaceMs());
    }
  }

  /** Between equal places the host's order holds, in which a stand-in comes last. */
  public static int compare(SubscriptionEvent one, SubscriptionEvent other, int hosts) {
    int byPlace = Long.compare(placeOf(one), placeOf(other));
    return (isStandIns(one) || isStandIns(other)) && byPlace != 0 ? byPlace : hosts;
  }

  private static long placeOf(SubscriptionEvent event) {
    return isStandIns(event)
        ? ((Placed) event).weirPlaceMs()
        : event.getCommitContext().getPhysicalTime();
  }

  private static boolean isStandIns(SubscriptionEvent event) {
    SubscriptionCommitContext context = event.getCommitContext();
    return context.hasWriterProgress() && StandIns.is(context.getWriterId().getNodeId());
  }

  static final class Read {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object reader, @Advice.Return IndexedConsensusRequest entry) {
      if (entry != null) {
        read((Placed) reader, entry);
      }
    }
  }

  static final class Taken {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object queue, @Advice.Argument(0) IndexedConsensusRequest entry) {
      taken((Placed) queue, entry);
    }
  }

  static final class Made {
    @Advice.OnMethodEnter
    static void enter(@Advice.This Object queue, @Advice.Argument(0) SubscriptionEvent event) {
      made((MergingView) queue, event);
    }
  }

  static final class Compared {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This SubscriptionEvent one,
        @Advice.Argument(0) SubscriptionEvent other,
        @Advice.Return(readOnly = false) int order) {
      order = compare(one, other, order);
    }
  }
}
