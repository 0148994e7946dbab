package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.pipe.OverflowOrder;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.pipe.event.realtime.PipeRealtimeEvent;
import org.apache.iotdb.db.pipe.source.dataregion.realtime.PipeRealtimeDataRegionSource;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/**
 * Delivers a pipe topic's backlog in order and without delay once it has outgrown the memory.
 *
 * <p>The host then drops writes, and sends their file when that is flushed, which may be ten
 * minutes later. Meanwhile no lag shows those rows, and newer writes pass them as soon as there is
 * memory again. The file also repeats the writes that were not dropped. See {@link OverflowOrder}.
 */
@SuppressWarnings("UnusedVariable") // Advice gives its result by assigning a parameter.
public final class PipeBacklog extends PipeSourceRepair {
  private static final long PERIOD_MS = 100;

  /** By the host's source. */
  private final Map<PipeRealtimeDataRegionSource, Region> regions = new ConcurrentHashMap<>();

  private static final class Region {
    final LiveSource source;
    final OverflowOrder<PipeRealtimeEvent, TsFileResource> backlog;

    Region(LiveSource source, Clock clock) {
      this.source = source;
      this.backlog = new OverflowOrder<>(source, clock);
    }

    void tick() {
      backlog.tick().forEach(source::close);
    }
  }

  private final Clock clock;

  public PipeBacklog(Clock clock) {
    super("pipe-backlog", PipeBroker.NAME, OldestFirst.NAME);
    this.clock = clock;
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    weave
        .on(LIVE + "Source")
        .advise("start", 0, Starts.class)
        .advise("close", 0, Closed.class)
        .advise("extractProgressReportEvent", 1, PassesOver.class)
        .advise("getTsFileInsertionEventCount", 0, Counted.class);
    weave
        .on(LIVE + "HybridSource")
        .implement(LiveSource.ExtractView.class)
        .advise("doExtract", 1, Extracts.class)
        .advise("canNotUseTabletAnymore", 1, Drops.class);
    weave.prepare(
        () ->
            Chore.start(
                "weir-pipe-backlogs",
                PERIOD_MS,
                "cannot send the backlog of a pipe topic; its rows wait until that works again",
                () -> Chore.forEach(regions.values(), Region::tick)));
  }

  public void open(PipeRealtimeDataRegionSource source) {
    if (source instanceof LiveSource.ExtractView && Pipes.isOfTopic(source.getPipeName())) {
      regions.computeIfAbsent(source, key -> new Region(new LiveSource(source), clock));
    }
  }

  public void close(PipeRealtimeDataRegionSource source) {
    Region region = regions.remove(source);
    if (region != null) {
      region.backlog.close();
    }
  }

  /** Returns whether the backlog has taken the entry. Only writes and files have an epoch. */
  public boolean take(PipeRealtimeDataRegionSource source, PipeRealtimeEvent entry) {
    Region region = regions.get(source);
    if (region == null || region.source.isSending() || entry.getTsFileEpoch() == null) {
      return false;
    }
    region.backlog.take(entry);
    return true;
  }

  public boolean drops(
      PipeRealtimeDataRegionSource source, PipeRealtimeEvent entry, boolean shortOfMemory) {
    Region region = regions.get(source);
    return (region != null && region.source.isWrite(entry))
        ? region.backlog.dropsWrite(entry, shortOfMemory)
        : shortOfMemory;
  }

  /** The report of a write outside the topic would move the progress past the rows that wait. */
  public boolean dropsReport(PipeRealtimeDataRegionSource source, PipeRealtimeEvent report) {
    Region region = regions.get(source);
    if (region == null || !region.backlog.isBehind()) {
      return false;
    }
    region.source.release(report);
    return true;
  }

  public int entries(PipeRealtimeDataRegionSource source) {
    Region region = regions.get(source);
    return region == null ? 0 : region.backlog.entries();
  }

  static final class Starts {
    @Advice.OnMethodEnter
    static void enter(@Advice.This PipeRealtimeDataRegionSource source) {
      Wired.get(PipeBacklog.class).open(source);
    }
  }

  static final class Closed {
    @Advice.OnMethodEnter
    static void enter(@Advice.This PipeRealtimeDataRegionSource source) {
      Wired.get(PipeBacklog.class).close(source);
    }
  }

  static final class Extracts {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This PipeRealtimeDataRegionSource source,
        @Advice.Argument(0) PipeRealtimeEvent entry) {
      return Wired.get(PipeBacklog.class).take(source, entry);
    }
  }

  static final class Drops {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This PipeRealtimeDataRegionSource source,
        @Advice.Argument(0) PipeRealtimeEvent entry,
        @Advice.Return(readOnly = false) boolean dropped) {
      dropped = Wired.get(PipeBacklog.class).drops(source, entry, dropped);
    }
  }

  static final class PassesOver {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This PipeRealtimeDataRegionSource source,
        @Advice.Argument(0) PipeRealtimeEvent report) {
      return Wired.get(PipeBacklog.class).dropsReport(source, report);
    }
  }

  static final class Counted {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This PipeRealtimeDataRegionSource source,
        @Advice.Return(readOnly = false) int count) {
      count += Wired.get(PipeBacklog.class).entries(source);
    }
  }
}
