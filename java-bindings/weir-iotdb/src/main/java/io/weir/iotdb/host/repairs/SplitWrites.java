package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.commons.pipe.event.EnrichedEvent;
import org.apache.iotdb.db.pipe.event.common.tablet.PipeInsertNodeTabletInsertionEvent;
import org.apache.iotdb.db.pipe.event.realtime.PipeRealtimeEvent;
import org.apache.iotdb.db.pipe.source.dataregion.realtime.PipeRealtimeDataRegionSource;
import org.apache.iotdb.db.pipe.source.dataregion.realtime.assigner.PipeDataRegionAssigner;

/**
 * Has a pipe topic's progress reach a write only when all of that write is committed.
 *
 * <p>A write of several tablets, or of late and new rows, is several entries under one number. The
 * host stores that number when the first is committed, or lies outside the topic. If the pipe then
 * starts again, it passes over a file that ends with that write.
 *
 * <p>Commits count in the order of their entries, so it is enough that only the last has a number.
 */
public final class SplitWrites extends PipeSourceRepair {
  /** By Region, the number of the write whose last entry is still to come. */
  private final Map<Integer, ProgressIndex> unfinished = new ConcurrentHashMap<>();

  public SplitWrites() {
    super("split-writes", PipeBroker.NAME);
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    weave
        .on(SOURCES + "realtime.assigner.PipeDataRegionAssigner")
        .advise("assignToSource", 3, Assigns.class);
    weave.on(LIVE + "Source").advise("extract", 1, Extracts.class);
  }

  /** One thread gives a Region's entries to all its pipes, and calls this first. */
  public void note(int region, EnrichedEvent entry) {
    if (entry instanceof PipeInsertNodeTabletInsertionEvent) {
      if (((PipeInsertNodeTabletInsertionEvent) entry).getInsertNode().isLastFragment()) {
        unfinished.remove(region);
      } else {
        unfinished.put(region, entry.getProgressIndex());
      }
    }
  }

  /** Also for a file, which can be closed in the middle of a write. */
  public void withhold(PipeRealtimeDataRegionSource source, EnrichedEvent entry) {
    ProgressIndex write = unfinished.get(source.getDataRegionId());
    if (write != null
        && Pipes.isOfTopic(source.getPipeName())
        && entry.getProgressIndex().isEqualOrAfter(write)) {
      PipeProgress.withhold(entry);
    }
  }

  static final class Assigns {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This PipeDataRegionAssigner assigner, @Advice.Argument(0) PipeRealtimeEvent entry) {
      Wired.get(SplitWrites.class).note(assigner.getDataRegionId(), entry.getEvent());
    }
  }

  static final class Extracts {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This PipeRealtimeDataRegionSource source,
        @Advice.Argument(0) PipeRealtimeEvent entry) {
      Wired.get(SplitWrites.class).withhold(source, entry.getEvent());
    }
  }
}
