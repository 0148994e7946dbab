package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Stamp;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.ArrayList;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.storageengine.dataregion.DataRegion;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/** Sees the TsFiles that are loaded, recovered after a crash, or compacted. It changes none. */
public final class FileSeams {
  private static final String REGION = "org.apache.iotdb.db.storageengine.dataregion.";

  private final Fillers fillers;

  FileSeams(Fillers fillers) {
    this.fillers = fillers;
  }

  void describe(Weave weave) {
    weave.wire(this);
    weave.on(REGION + "DataRegion").advise("loadNewTsFile", 5, Loading.class);
    weave.on(REGION + "tsfile.TsFileResource").implement(RegionFiles.FileView.class);
    weave
        .on(REGION + "compaction.execute.utils.CompactionUtils")
        .advise("updateProgressIndexAndMark", 3, Compacted.class);
    weave
        .on("org.apache.iotdb.db.pipe.agent.runtime.PipeDataNodeRuntimeAgent")
        .advise("assignProgressIndexForTsFileRecovery", 1, Recovered.class);
  }

  public void loading(DataRegion region, TsFileResource file) {
    fillers.of(region.getDataRegionId()).forEach(filler -> filler.loads().begin(file));
  }

  public void loaded(DataRegion region, TsFileResource file) {
    fillers.of(region.getDataRegionId()).forEach(filler -> filler.loads().end(file));
  }

  /** Files of which nobody is owed a row can count as one. */
  public void compacted(
      List<TsFileResource> targets, List<TsFileResource> sequence, List<TsFileResource> others) {
    List<TsFileResource> sources = new ArrayList<>(sequence);
    sources.addAll(others);
    Stamp stamp = RegionFiles.stampOf(sources);
    if (!sources.isEmpty()
        && fillers.of(sources.get(0).getTsFileID().regionId).stream()
            .anyMatch(filler -> stamp.isPast(filler.queue().committed()))) {
      RegionFiles.noteLineage(targets, sources);
    }
  }

  public void recovered(TsFileResource file) {
    fillers.recovered(file);
  }

  static final class Loading {
    @Advice.OnMethodEnter
    static void enter(@Advice.This DataRegion region, @Advice.Argument(0) TsFileResource file) {
      Wired.get(FileSeams.class).loading(region, file);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This DataRegion region, @Advice.Argument(0) TsFileResource file) {
      Wired.get(FileSeams.class).loaded(region, file);
    }
  }

  static final class Compacted {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) List<TsFileResource> targets,
        @Advice.Argument(1) List<TsFileResource> sequence,
        @Advice.Argument(2) List<TsFileResource> others) {
      Wired.get(FileSeams.class).compacted(targets, sequence, others);
    }
  }

  static final class Recovered {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) TsFileResource file) {
      Wired.get(FileSeams.class).recovered(file);
    }
  }
}
