package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Stretch;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iotdb.db.storageengine.dataregion.DataRegion;
import org.apache.iotdb.db.storageengine.dataregion.read.QueryDataSource;
import org.apache.iotdb.db.storageengine.dataregion.read.control.FileReaderManager;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileManager;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/**
 * The files that have a stretch's rows right now, locked as a query locks them. That lasts for one
 * step of reading, so no consumer holds up compaction or keeps a deleted file on the disk.
 */
final class LockedFiles implements AutoCloseable {
  /** In the Region's order, as a query needs them. */
  private final List<TsFileResource> locked = new ArrayList<>();

  private final List<TsFileResource> owed = new ArrayList<>();
  private final String database;

  LockedFiles(DataRegion region, Stretch<TsFileResource> stretch) {
    database = region.getDatabaseName();
    TsFileManager manager = region.getTsFileManager();
    manager.readLock();
    try {
      List<TsFileResource> present = manager.getTsFileList(true, stretch.from, stretch.to);
      present.addAll(manager.getTsFileList(false, stretch.from, stretch.to));
      boolean replaced =
          present.stream().filter(stretch.files::contains).count() < stretch.files.size();
      for (TsFileResource file : present) {
        if (file.isClosed()
            && file.getFileStartTime() <= stretch.to
            && file.getFileEndTime() >= stretch.from) {
          take(
              file,
              stretch.files.contains(file)
                  || (replaced && stretch.heirs.test(RegionFiles.stampOf(file))));
        }
      }
    } catch (RuntimeException e) {
      close();
      throw e;
    } finally {
      manager.readUnlock();
    }
  }

  /** Only an unsequence file can have overwritten a row of another. */
  private void take(TsFileResource file, boolean isOwed) {
    if (isOwed || !file.isSeq()) {
      FileReaderManager.getInstance().increaseFileReaderReference(file, true);
      locked.add(file);
    }
    if (isOwed) {
      owed.add(file);
    }
  }

  List<TsFileResource> all() {
    return locked;
  }

  List<TsFileResource> owed() {
    return owed;
  }

  QueryDataSource source(Predicate<TsFileResource> chosen) {
    return new QueryDataSource(
        locked.stream().filter(chosen.and(TsFileResource::isSeq)).collect(Collectors.toList()),
        locked.stream().filter(chosen.and(file -> !file.isSeq())).collect(Collectors.toList()),
        database);
  }

  @Override
  public void close() {
    locked.forEach(file -> FileReaderManager.getInstance().decreaseFileReaderReference(file, true));
  }
}
