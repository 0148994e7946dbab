package io.weir.iotdb.host.consensus;

import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterId;

/**
 * Keeps a writer's progress where it is while its earlier rows are out under another name: as those
 * of {@link StandIns}, or in a backfill.
 *
 * <p>The host moves each writer's progress by itself. Other replicas and the Region's files have
 * those rows under their node's name, so a commit of that node's later entries would cover them
 * there, and the next leader would never send them.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result by assigning to it.
public final class HeldProgress {
  /** {@code ConsensusSubscriptionCommitState}, whose monitor all callers hold. */
  public interface StateView {
    /** A writer is in it only while it has an event that is not committed. */
    @Reads("outstandingKeysByWriter")
    Map<Integer, ?> weirUncommitted();

    /** The commits that the progress has not reached. */
    @Reads("committedPendingKeysByWriter")
    Map<Integer, NavigableSet<?>> weirWaiting();

    @Calls("stageCommittedAndAdvance")
    void weirAdvanceTo(Object commit);
  }

  /** {@code ProgressKey}. */
  public interface CommitView {
    @Reads("writerNodeId")
    int weirWriter();
  }

  private HeldProgress() {}

  public static void describe(Weave weave) {
    weave.on(Names.COMMITS + "$ProgressKey").implement(CommitView.class);
    weave
        .on(Names.COMMITS + "$ConsensusSubscriptionCommitState")
        .implement(StateView.class)
        .advise("findNextCommittedKey", 2, Next.class)
        .advise("stageCommittedAndAdvance", 1, Committed.class);
  }

  public static boolean holdsBack(StateView state, int writer) {
    return state.weirUncommitted().keySet().stream().anyMatch(other -> waitsFor(writer, other));
  }

  private static boolean waitsFor(int writer, int other) {
    return other == Marks.SNAPSHOT
        ? !Marks.isMark(writer)
        : StandIns.is(other) && Marks.isNode(writer);
  }

  /** A writer that was held back may have no further commit that would move its progress. */
  public static void catchUp(StateView state, CommitView commit) {
    int committer = commit.weirWriter();
    if (Marks.isNode(committer) || state.weirUncommitted().containsKey(committer)) {
      return;
    }
    new HashMap<>(state.weirWaiting())
        .forEach(
            (writer, commits) -> {
              if (waitsFor(writer, committer) && !commits.isEmpty()) {
                state.weirAdvanceTo(commits.last());
              }
            });
  }

  static final class Next {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object state,
        @Advice.Argument(0) WriterId writer,
        @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) Object next) {
      if (next != null && holdsBack((StateView) state, writer.getNodeId())) {
        next = null;
      }
    }
  }

  static final class Committed {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object state, @Advice.Argument(0) Object commit) {
      catchUp((StateView) state, (CommitView) commit);
    }
  }
}
