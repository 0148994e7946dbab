package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Views.RegionProgressView;
import io.weir.iotdb.weave.Weave;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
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
    figures.remove(Progress.SEEKS);
    return figures;
  }

  /** The host's {@code RegionProgress}, which may be null, as Weir's. */
  public static Progress read(Object progress) {
    Map<Integer, Position> byWriter = new HashMap<>();
    if (progress != null) {
      ((RegionProgressView) progress)
          .getWriterPositions()
          .forEach(
              (writer, position) ->
                  byWriter.put(
                      ((WriterIdView) writer).getNodeId(),
                      new Position(
                          ((PositionView) position).getPhysicalTime(),
                          ((PositionView) position).getLocalSeq())));
    }
    return new Progress(byWriter);
  }

  /** And back. The count of seeks comes first, since a follower that hears it drops the rest. */
  public static Object write(Progress progress, Object regionId) {
    Map<Object, Object> positions = new LinkedHashMap<>();
    progress.byWriter().entrySet().stream()
        .sorted(Comparator.comparing(writer -> writer.getKey() != Progress.SEEKS))
        .forEach(
            writer ->
                positions.put(
                    make("WriterId", regionId.toString(), writer.getKey()),
                    make("WriterProgress", writer.getValue().timeMs, writer.getValue().number)));
    return make("RegionProgress", positions);
  }

  /** Each of these classes has one public constructor. */
  private static Object make(String type, Object... arguments) {
    try {
      return Class.forName(Names.PROTOCOL + type).getConstructors()[0].newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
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
