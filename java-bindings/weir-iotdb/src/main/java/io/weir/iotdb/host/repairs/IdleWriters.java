package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.iot.WriterSafeFrontierTracker;

/**
 * Keeps a leader from waiting for entries that it received before it started.
 *
 * <p>A queue holds entries back until the previous leader has caught up in time. An idle node tells
 * its time together with the number of its last entry, and a replica believes it only once it has
 * applied that entry. A replica that has restarted, or has been migrated, counts from nothing. It
 * never believes an idle node again, and the Region delivers nothing more.
 *
 * <p>A node speaks only when the replica has acknowledged all its entries, though one write may
 * slip in. So a number that it names twice has arrived. Until that acknowledgement the host would
 * sleep for 10 s at a time, and keep the next leader waiting as long.
 */
public final class IdleWriters extends Repair {
  private static final String HEAR = "observePendingWriterSafeTimeBarrier";

  private static final String STATE = Names.TRACKER + "$WriterFrontierState";

  /** How often an idle node speaks by default. */
  private static final long LONGEST_PAUSE_MS = 1_000;

  /** {@code WriterSafeFrontierTracker}. */
  public interface WritersView {
    @Reads("states")
    Map<Integer, WriterView> weirByNode();
  }

  /** {@code WriterSafeFrontierTracker.WriterFrontierState}. */
  public interface WriterView {
    @Reads("pendingSafeLocalSeq")
    long weirAwaitedEntry();
  }

  public IdleWriters() {
    super("idle-writers", ConsensusBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {

    weave.on(Names.TRACKER).implement(WritersView.class).advise(HEAR, 3, Hears.class);
    weave.on(STATE).implement(WriterView.class);
    weave.on(Names.SENDER).advise(Names.SENDER_PAUSE, 0, Pause.class);
  }

  /** Runs under the tracker's monitor. */
  public static void believeRepeated(
      WriterSafeFrontierTracker tracker, long time, int node, long lastEntry) {
    WriterView writer = ((WritersView) tracker).weirByNode().get(node);
    if (writer != null && writer.weirAwaitedEntry() == lastEntry) {
      tracker.recordAppliedProgress(time, node, lastEntry);
    }
  }

  static final class Hears {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This WriterSafeFrontierTracker tracker,
        @Advice.Argument(0) long time,
        @Advice.Argument(1) int node,
        @Advice.Argument(2) long lastEntry) {
      believeRepeated(tracker, time, node, lastEntry);
    }
  }

  static final class Pause {
    @Advice.OnMethodExit
    @SuppressWarnings("UnusedVariable") // Advice sets the result by assigning to it.
    static void exit(@Advice.Return(readOnly = false) long pauseMs) {
      pauseMs = Math.min(pauseMs, LONGEST_PAUSE_MS);
    }
  }
}
