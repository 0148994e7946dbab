package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Views.RegionProgressView;
import io.weir.iotdb.weave.Weave;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Where an entry, an event or a progress stands among the entries of its writer. */
public final class Positions {
  /** {@code IndexedConsensusRequest}. */
  public interface StampView {
    int getNodeId();

    long getPhysicalTime();

    long getProgressLocalSeq();
  }

  /** {@code WriterId}. */
  public interface WriterIdView {
    int getNodeId();
  }

  /** {@code WriterProgress}. */
  public interface PositionView {
    long getPhysicalTime();

    long getLocalSeq();
  }

  private Positions() {}

  public static void describe(Weave weave) {
    weave
        .on("org.apache.iotdb.consensus.common.request.IndexedConsensusRequest")
        .implement(StampView.class);
    weave.on(Names.PROTOCOL + "WriterId").implement(WriterIdView.class);
    weave.on(Names.PROTOCOL + "WriterProgress").implement(PositionView.class);
  }

  /** One figure of each writer's position in a progress, by the writer's node. */
  public static Map<Integer, Long> byNode(Map<?, ?> progress, ToLongFunction<PositionView> figure) {
    Map<Integer, Long> figures = new HashMap<>();
    progress.forEach(
        (writer, position) ->
            figures.put(
                ((WriterIdView) writer).getNodeId(), figure.applyAsLong((PositionView) position)));
    return figures;
  }

  /** The queue's committed progress, as this node knows it. */
  public static RegionProgressView committedProgress(QueueView queue) {
    return queue
        .weirCommits()
        .weirCommitted(queue.getConsumerGroupId(), queue.getTopicName(), queue.weirRegionId());
  }

  /** The same as each writer's position. */
  public static Map<?, ?> committed(QueueView queue) {
    return committedProgress(queue).getWriterPositions();
  }
}
