package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.rpc.subscription.payload.poll.RegionProgress;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterId;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterProgress;

/** Converts between the host's progress of a Region and Weir's. */
public final class Positions {
  private Positions() {}

  /** The host's {@code RegionProgress}, which may be null, as Weir's. */
  public static Progress read(RegionProgress progress) {
    Map<Integer, Position> byWriter = new HashMap<>();
    if (progress != null) {
      progress
          .getWriterPositions()
          .forEach(
              (writer, position) ->
                  byWriter.put(
                      writer.getNodeId(),
                      new Position(position.getPhysicalTime(), position.getLocalSeq())));
    }
    return new Progress(byWriter);
  }

  /** And back. The count of seeks comes first, since a follower that hears it drops the rest. */
  public static RegionProgress write(Progress progress, ConsensusGroupId regionId) {
    Map<WriterId, WriterProgress> positions = new LinkedHashMap<>();
    progress.byWriter().entrySet().stream()
        .sorted(Comparator.comparing(writer -> writer.getKey() != Progress.SEEKS))
        .forEach(
            writer ->
                positions.put(
                    new WriterId(regionId.toString(), writer.getKey()),
                    new WriterProgress(writer.getValue().timeMs, writer.getValue().number)));
    return new RegionProgress(positions);
  }

  /** The queue's committed progress, as this node knows it. */
  public static RegionProgress committed(ConsensusPrefetchingQueue queue) {
    return QueueView.of(queue)
        .weirCommits()
        .getCommittedRegionProgress(
            queue.getConsumerGroupId(), queue.getTopicName(), queue.getConsensusGroupId());
  }
}
