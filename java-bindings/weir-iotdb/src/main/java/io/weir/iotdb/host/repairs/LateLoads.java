package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Pipes;
import io.weir.iotdb.host.pipe.PipeBroker;
import io.weir.iotdb.pipe.SettlingLoads;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.commons.consensus.index.impl.RecoverProgressIndex;
import org.apache.iotdb.commons.pipe.event.ProgressReportEvent;
import org.apache.iotdb.consensus.pipe.IoTConsensusV2;
import org.apache.iotdb.db.consensus.DataRegionConsensusImpl;
import org.apache.iotdb.db.pipe.event.realtime.PipeRealtimeEvent;
import org.apache.iotdb.db.pipe.event.realtime.PipeRealtimeEventFactory;
import org.apache.iotdb.db.pipe.source.dataregion.realtime.PipeRealtimeDataRegionSource;
import org.apache.iotdb.db.storageengine.StorageEngine;

/**
 * Keeps a pipe topic's progress from passing a loaded file that is not committed.
 *
 * <p>A load becomes one file for each time partition. Those are numbered before they are sent, and
 * land in any order, as do the files of loads that run side by side. So the commit of one can cover
 * another, and the next start of the pipe passes over that.
 *
 * <p>A loaded file therefore moves no {@linkplain PipeProgress progress} itself. Its number joins
 * the pipe's entries once it has {@linkplain SettlingLoads settled}, behind the files that came
 * meanwhile.
 */
public final class LateLoads extends PipeSourceRepair {
  /** {@code PipeRealtimeDataRegionSource}, to which one thread gives all entries. */
  public interface SourceView {
    @Calls("extractProgressReportEvent")
    void weirReport(PipeRealtimeEvent report);

    @Keeps("weirLoads")
    SettlingLoads<ProgressIndex> weirLoads();

    @Keeps("weirLoads")
    void weirLoads(SettlingLoads<ProgressIndex> loads);
  }

  /** {@code StorageEngine}. */
  public interface EngineView {
    @Reads("loadTsFileManager")
    LoadsView weirLoads();
  }

  /** {@code LoadTsFileManager}. */
  public interface LoadsView {
    @Reads("uuid2WriterManager")
    Map<String, ?> weirUnderWay();
  }

  private final Clock clock;

  public LateLoads(Clock clock) {
    super("late-loads", PipeBroker.NAME);
    this.clock = clock;
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    weave.on("org.apache.iotdb.db.storageengine.StorageEngine").implement(EngineView.class);
    weave.on("org.apache.iotdb.db.storageengine.load.LoadTsFileManager").implement(LoadsView.class);
    weave.on(LIVE + "Source").implement(SourceView.class).advise("extract", 1, Extracts.class);
  }

  /** An idle pipe gets here too, by its heartbeats. */
  public void take(PipeRealtimeDataRegionSource source, PipeRealtimeEvent entry) {
    // That protocol numbers every write like a load, so a later write would cover it anyway.
    if (!Pipes.isOfTopic(source.getPipeName())
        || DataRegionConsensusImpl.getInstance() instanceof IoTConsensusV2) {
      return;
    }
    SourceView view = (SourceView) source;
    if (view.weirLoads() == null) {
      view.weirLoads(new SettlingLoads<>(clock, LateLoads::underWay));
    }
    if (entry.getProgressIndex() instanceof RecoverProgressIndex) {
      view.weirLoads().landed(entry.getProgressIndex());
      PipeProgress.withhold(entry.getEvent());
    } else {
      // Not before a file, whose load may be over by now.
      view.weirLoads().takeSettled().forEach(number -> report(source, number));
    }
  }

  private static Set<String> underWay() {
    return ((EngineView) StorageEngine.getInstance()).weirLoads().weirUnderWay().keySet();
  }

  private static void report(PipeRealtimeDataRegionSource source, ProgressIndex number) {
    ProgressReportEvent report =
        new ProgressReportEvent(
            source.getPipeName(), source.getCreationTime(), source.getPipeTaskMeta());
    report.bindProgressIndex(number);
    report.increaseReferenceCount(LateLoads.class.getName());
    ((SourceView) source).weirReport(PipeRealtimeEventFactory.createRealtimeEvent(report));
  }

  static final class Extracts {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This PipeRealtimeDataRegionSource source,
        @Advice.Argument(0) PipeRealtimeEvent entry) {
      Wired.get(LateLoads.class).take(source, entry);
    }
  }
}
