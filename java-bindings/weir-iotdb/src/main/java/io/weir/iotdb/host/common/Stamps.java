package io.weir.iotdb.host.common;

import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.commons.consensus.index.impl.HybridProgressIndex;
import org.apache.iotdb.db.storageengine.StorageEngine;
import org.apache.iotdb.db.storageengine.dataregion.DataRegion;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileManager;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/**
 * Each node numbers the entries that it writes to a Region. IoTDB stamps a TsFile with each node's
 * last number in it, and so those numbers outlast restarts, the WAL and migrations.
 */
public final class Stamps {
  /** {@code IoTProgressIndex}. */
  public interface IndexView {
    @Reads("peerId2SearchIndex")
    Map<Integer, Long> weirLastEntries();
  }

  private Stamps() {}

  public static void describe(Weave weave) {
    weave.uses(Stamps.class);
    weave
        .on("org.apache.iotdb.commons.consensus.index.impl.IoTProgressIndex")
        .implement(IndexView.class);
  }

  /** By node, the last entry that a file or a pipe with this index has. */
  public static Map<Integer, Long> lastEntries(ProgressIndex index) {
    return parts(index)
        .filter(IndexView.class::isInstance)
        .map(part -> ((IndexView) part).weirLastEntries())
        .findAny()
        .orElse(Collections.emptyMap());
  }

  /** That node's last entry in any of them; 0 if they have none. */
  public static long lastEntry(Stream<ProgressIndex> indexes, int node) {
    return indexes.mapToLong(index -> lastEntries(index).getOrDefault(node, 0L)).max().orElse(0);
  }

  /** The stamps of the files of this node's replica of the Region. */
  public static Stream<ProgressIndex> ofFiles(ConsensusGroupId regionId) {
    DataRegion region = StorageEngine.getInstance().getDataRegion((DataRegionId) regionId);
    return region == null
        ? Stream.empty()
        : files(region).stream().map(TsFileResource::getMaxProgressIndex);
  }

  /**
   * All that bear stamps. It takes one look, since compaction moves rows from one list to the
   * other.
   */
  public static List<TsFileResource> files(DataRegion region) {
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

  private static Stream<ProgressIndex> parts(ProgressIndex index) {
    return index instanceof HybridProgressIndex
        ? ((HybridProgressIndex) index).getType2Index().values().stream()
        : Stream.of(index);
  }
}
