package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Lineage;
import io.weir.iotdb.backfill.Stamp;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.weave.Keeps;
import java.lang.ref.SoftReference;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.commons.consensus.index.impl.RecoverProgressIndex;
import org.apache.iotdb.commons.consensus.index.impl.SimpleProgressIndex;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/** A Region's TsFiles, and where their rows came from. */
public final class RegionFiles {
  /** {@code TsFileResource}. */
  public interface FileView {
    /** Soft, since to be without it costs only repeats. */
    @Keeps("weirLineage")
    SoftReference<Lineage> weirLineage();

    @Keeps("weirLineage")
    void weirLineage(SoftReference<Lineage> lineage);
  }

  private RegionFiles() {}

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
    return Optional.ofNullable(((FileView) file).weirLineage())
        .map(SoftReference::get)
        .orElseGet(() -> Lineage.of(stampOf(file), file.getFileStartTime(), file.getFileEndTime()));
  }

  static void noteLineage(List<TsFileResource> targets, List<TsFileResource> sources) {
    Lineage lineage =
        Lineage.merged(sources.stream().map(RegionFiles::lineageOf).collect(Collectors.toList()));
    targets.forEach(target -> ((FileView) target).weirLineage(new SoftReference<>(lineage)));
  }
}
