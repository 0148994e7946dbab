package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.host.repairs.HistoryProgress.ProgressView;
import java.util.stream.Stream;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.commons.consensus.index.impl.MinimumProgressIndex;
import org.apache.iotdb.commons.consensus.index.impl.TimePartitionProgressIndex;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/**
 * A history's progress by time partition. Until a partition is all sent, that counts only on this
 * node. It is stored as that of a partition that does not exist, which a node without the agent
 * ignores.
 */
public final class PartitionProgress {
  /** A time of 64 bits has fewer than half this many partitions of a minute. */
  private static final long PARTITIONS_OF_A_NODE = 1L << 50;

  private PartitionProgress() {}

  private static long ownPartition(TsFileResource file) {
    return Long.MIN_VALUE + DataNodeFacts.nodeId() * PARTITIONS_OF_A_NODE + file.getTimePartition();
  }

  /** What this node has stored of the file's partition, in that progress. */
  private static ProgressIndex ownPart(ProgressIndex progress, TsFileResource file) {
    return progress
        .getProgressIndexByType(TimePartitionProgressIndex.class)
        .map(all -> all.getTimePartitionId2ProgressIndex().get(ownPartition(file)))
        .orElse(MinimumProgressIndex.INSTANCE);
  }

  /** The progress to store when that file is committed, in place of the host's. */
  public static ProgressIndex after(ProgressView history, TsFileResource sent, ProgressIndex host) {
    if (!Pipes.isOfTopic(history.weirPipeName())) {
      return host;
    }
    ProgressIndex reached =
        Stream.of(history.weirAtStart(), history.weirSinceStart())
            .map(progress -> ownPart(progress, sent))
            .reduce(
                sent.getProgressIndex(), ProgressIndex::updateToMinimumEqualOrIsAfterProgressIndex);
    if (unsentBeside(history, sent).anyMatch(reached::isEqualOrAfter)) {
      return MinimumProgressIndex.INSTANCE;
    }
    boolean isLast = !unsentBeside(history, sent).findAny().isPresent();
    return new TimePartitionProgressIndex(
        isLast ? sent.getTimePartition() : ownPartition(sent), reached);
  }

  private static Stream<ProgressIndex> unsentBeside(ProgressView history, TsFileResource sent) {
    return history.weirUnsent().stream()
        .filter(file -> file.getTimePartition() == sent.getTimePartition())
        .map(TsFileResource::getProgressIndex);
  }

  public static boolean wasSentFromHere(ProgressView history, Object file, ProgressIndex numbers) {
    return file instanceof TsFileResource
        && history
            .weirAtStart()
            .getProgressIndexByType(TimePartitionProgressIndex.class)
            .filter(
                all ->
                    all.isProgressIndexEqualOrAfter(ownPartition((TsFileResource) file), numbers))
            .isPresent();
  }
}
