package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Wal;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.HostMember;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;

/**
 * Has a queue that resumes from committed progress miss nothing after it.
 *
 * <p>The host scans its WAL for the first entry that is not committed. If it finds none it starts
 * at the end, past the writes that were not yet on disk. If it finds a replicated one it gives up,
 * and its owner's polls fail. In both cases the queue now starts at the WAL's oldest entry, and
 * passes over what is committed.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class ReplayStart extends Repair {
  static final String NAME = "replay-start";

  private static final String RESOLVE = "resolveInitReplayStartDecision";

  /** The host tells this case from an unreadable WAL by its words alone. */
  private static final String REPLICATED_ENTRIES_FIRST = "uncovered non-replayable WAL records";

  private static volatile HostMember found;

  /** {@code ConsensusPrefetchingQueue.ReplayLocateDecision}. */
  public interface View {
    @Calls("getStatus")
    Enum<?> weirStatus();
  }

  public ReplayStart() {
    super(NAME, ConsensusBroker.NAME);
  }

  /** The releases that mended both cases gave this method a third parameter. */
  @Override
  boolean hasFault(HostClasses host) {
    return !host.has(Names.CONSENSUS_QUEUE, RESOLVE, 3);
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.CONSENSUS_QUEUE).advise(RESOLVE, 2, Correct.class);
    HostMember factory =
        weave
            .on(Names.CONSENSUS_QUEUE + "$ReplayLocateDecision")
            .implement(View.class)
            .staticMethod("found", 3);
    weave.prepare(() -> found = factory);
  }

  public static boolean wouldMissEntries(Object start, Throwable fault) {
    return fault == null
        ? ((View) start).weirStatus().name().equals("AT_END")
        : String.valueOf(fault.getMessage()).contains(REPLICATED_ENTRIES_FIRST);
  }

  public static Object atOldestEntry(Object queue, Object progress) {
    long index = Wal.firstIndex(((QueueView) queue).weirWal());
    return found.call(index, progress, "the oldest entry, by Weir");
  }

  static final class Correct {
    private Correct() {}

    @Advice.OnMethodExit(onThrowable = IllegalStateException.class)
    static void exit(
        @Advice.This Object queue,
        @Advice.Argument(0) Object progress,
        @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) Object start,
        @Advice.Thrown(readOnly = false) Throwable fault) {
      if (wouldMissEntries(start, fault)) {
        start = atOldestEntry(queue, progress);
        fault = null;
      }
    }
  }
}
