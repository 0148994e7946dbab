package io.weir.iotdb.host.repairs;

import io.weir.iotdb.pipe.FileOrder;
import io.weir.iotdb.pipe.FileOrder.Span;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.apache.iotdb.db.storageengine.dataregion.read.reader.common.MergeReaderPriority;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/** {@link FileOrder} for the host's files. */
final class TopicFiles {
  private TopicFiles() {}

  static Span span(TsFileResource file) {
    return new Span(file.getTimePartition(), file.getFileStartTime(), file.getFileEndTime());
  }

  /** Of two values for one time, a query returns that of the file with the greater priority. */
  static MergeReaderPriority priority(TsFileResource file) {
    return new MergeReaderPriority(
        file.getTsFileID().timestamp, file.getVersion(), 0, file.isSeq());
  }

  static <T> void sortOldestFirst(List<T> items, Function<T, TsFileResource> fileOf) {
    items.sort(Comparator.comparing(fileOf.andThen(TopicFiles::priority)));
    FileOrder.sortOldestFirst(items, fileOf.andThen(TopicFiles::span));
  }
}
