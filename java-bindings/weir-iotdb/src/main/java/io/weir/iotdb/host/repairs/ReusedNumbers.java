package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.LocalReplica;
import io.weir.iotdb.host.common.OwnWrites;
import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.weave.Weave;
import java.util.stream.Stream;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.commons.consensus.index.impl.TimePartitionProgressIndex;
import org.apache.iotdb.commons.pipe.agent.task.progress.PipeEventCommitter;
import org.apache.iotdb.commons.pipe.event.EnrichedEvent;
import org.apache.iotdb.consensus.iot.IoTConsensusServerImpl;

/**
 * Keeps a pipe topic's progress from ending on the number of a write that failed in part.
 *
 * <p>The next write has that number too, so the {@linkplain PipeProgress progress} would cover it.
 * The check is at the commit, since a write's outcome is not known when its entries are taken.
 */
public final class ReusedNumbers extends PipeSourceRepair {
  public ReusedNumbers() {
    super("reused-numbers", PipeBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    OwnWrites.describe(weave);
    Stamps.describe(weave);
    weave
        .on("org.apache.iotdb.commons.pipe.agent.task.progress.PipeEventCommitter")
        .advise("commit", 1, Commits.class);
  }

  public static void withhold(PipeEventCommitter pipe, EnrichedEvent entry) {
    if (Pipes.isOfTopic(pipe.getPipeName()) && entry.isShouldReportOnCommit()) {
      IoTConsensusServerImpl replica = LocalReplica.of(pipe.getRegionId()).orElse(null);
      if (replica != null
          && byPartition(entry.getProgressIndex()).anyMatch(index -> isShared(replica, index))) {
        entry.skipReportOnCommit();
      }
    }
  }

  private static Stream<ProgressIndex> byPartition(ProgressIndex index) {
    return index instanceof TimePartitionProgressIndex
        ? ((TimePartitionProgressIndex) index).getTimePartitionId2ProgressIndex().values().stream()
        : Stream.of(index);
  }

  private static boolean isShared(IoTConsensusServerImpl replica, ProgressIndex index) {
    long number = Stamps.lastEntries(index).getOrDefault(DataNodeFacts.nodeId(), 0L);
    return OwnWrites.numbersOf(replica).mayBeShared(number, replica.getSearchIndex());
  }

  static final class Commits {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This PipeEventCommitter pipe, @Advice.Argument(0) EnrichedEvent entry) {
      withhold(pipe, entry);
    }
  }
}
