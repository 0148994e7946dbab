package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Lineage;
import io.weir.iotdb.backfill.Stamp;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.weave.Keeps;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.commons.consensus.index.impl.RecoverProgressIndex;
import org.apache.iotdb.commons.consensus.index.impl.SimpleProgressIndex;
import org.apache.iotdb.db.storageengine.dataregion.DataRegion;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileManager;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/** A Region's TsFiles, and where their rows came from. */
public final class RegionFiles {
  /** {@code TsFileResource}. */
  public interface FileView {
    /** Null unless this process has compacted it. */
    @Keeps("weirLineage")
    Lineage weirLineage();

    @Keeps("weirLineage")
    void weirLineage(Lineage lineage);
  }

  private RegionFiles() {}

  /** In one look, since compaction moves rows from one list to the other. */
  static List<TsFileResource> all(DataRegion region) {
    TsFileManager manager = region.getTsFileManager();
    manager.readLock();
    try {
      List<TsFileResource> files = new ArrayList<>(manager.getTsFileList(true));
      files.addAll(manager.getTsFileList(false));
      return files;
    } finally {
      manager.readUnlock();
    }
  }

  static Stamp stampOf(TsFileResource file) {
    ProgressIndex index = file.getMaxProgressIndex();
    Map<Integer, Long> arrivals = new HashMap<>();
    index
        .getProgressIndexByType(RecoverProgressIndex.class)
        .map(RecoverProgressIndex::getDataNodeId2LocalIndex)
        .ifPresent(all -> all.forEach((node, number) -> arrivals.put(node, asOne(number))));
    return new Stamp(Stamps.lastEntries(index), arrivals);
  }

  private static long asOne(SimpleProgressIndex number) {
    return ((long) number.getRebootTimes() << Integer.SIZE) + number.getMemTableFlushOrderId();
  }

  static Stamp stampOf(Collection<TsFileResource> files) {
    return files.stream().map(RegionFiles::stampOf).reduce(Stamp.NONE, Stamp::with);
  }

  /** Of a closed file. */
  static Lineage lineageOf(TsFileResource file) {
    Lineage known = ((FileView) file).weirLineage();
    return known != null
        ? known
        : Lineage.of(stampOf(file), file.getFileStartTime(), file.getFileEndTime());
  }

  public static void compacted(
      List<TsFileResource> targets, List<TsFileResource> sequence, List<TsFileResource> others) {
    List<TsFileResource> sources = new ArrayList<>(sequence);
    sources.addAll(others);
    Lineage lineage =
        Lineage.merged(sources.stream().map(RegionFiles::lineageOf).collect(Collectors.toList()));
    targets.forEach(target -> ((FileView) target).weirLineage(lineage));
  }
}
