package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Window;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iotdb.commons.path.AlignedFullPath;
import org.apache.iotdb.commons.path.NonAlignedFullPath;
import org.apache.iotdb.db.queryengine.execution.fragment.FragmentInstanceContext;
import org.apache.iotdb.db.queryengine.execution.operator.source.AlignedSeriesScanUtil;
import org.apache.iotdb.db.queryengine.execution.operator.source.SeriesScanUtil;
import org.apache.iotdb.db.queryengine.plan.planner.plan.parameter.SeriesScanOptions;
import org.apache.iotdb.db.queryengine.plan.statement.component.Ordering;
import org.apache.iotdb.db.storageengine.dataregion.read.QueryDataSource;
import org.apache.tsfile.block.column.Column;
import org.apache.tsfile.read.common.block.TsBlock;
import org.apache.tsfile.read.filter.factory.TimeFilterApi;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.write.schema.IMeasurementSchema;

/**
 * Reads a device's rows into a window, through IoTDB's own query scan. So they come by time, with
 * the newest value for each, and without those that are deleted or past their TTL.
 */
final class DeviceScan {
  /** A scan holds a chunk of each of its columns in memory. */
  private static final int ALIGNED_COLUMNS = 64;

  private final Device device;
  private final FragmentInstanceContext context;
  private final Window window;
  private final long from;

  DeviceScan(Device device, FragmentInstanceContext context, Window window, long from) {
    this.device = device;
    this.context = context;
    this.window = window;
    this.from = from;
  }

  /** Adds the rows of those files. */
  void add(QueryDataSource files) throws IOException {
    read(files, true);
  }

  /** Gives the rows that the window has the values that those files have for them. */
  void update(QueryDataSource files) throws IOException {
    read(files, false);
  }

  private void read(QueryDataSource files, boolean adding) throws IOException {
    int width = device.aligned ? ALIGNED_COLUMNS : 1;
    int count = device.fields.size();
    // A table's row exists even without a field.
    int scanned = context.isIgnoreAllNullRows() || !device.aligned ? count : Math.max(1, count);
    for (int first = 0; first < scanned; first += width) {
      SeriesScanUtil scan = scanOf(device.fields.subList(first, Math.min(count, first + width)));
      scan.initQueryDataSource((QueryDataSource) files.clone());
      TsBlock block = next(scan);
      while (block != null && take(block, first, adding)) {
        block = next(scan);
      }
    }
  }

  private SeriesScanUtil scanOf(List<IMeasurementSchema> columns) {
    List<String> names =
        columns.stream().map(IMeasurementSchema::getMeasurementName).collect(Collectors.toList());
    SeriesScanOptions.Builder options =
        new SeriesScanOptions.Builder()
            .withGlobalTimeFilter(TimeFilterApi.between(from, window.end()));
    options.withAllSensors(new HashSet<>(names));
    return device.aligned
        ? new AlignedSeriesScanUtil(
            new AlignedFullPath(device.id, names, columns), Ordering.ASC, options.build(), context)
        : new SeriesScanUtil(
            new NonAlignedFullPath(device.id, columns.get(0)),
            Ordering.ASC,
            options.build(),
            context);
  }

  /** Null at the end. */
  private static TsBlock next(SeriesScanUtil scan) throws IOException {
    while (true) {
      if (scan.hasNextPage()) {
        TsBlock block = scan.nextPage();
        if (block != null) {
          return block;
        }
      } else if (!hasNext(scan::hasNextChunk) && !hasNext(scan::hasNextFile)) {
        return null;
      }
    }
  }

  /** The scan answers with nothing while it wants to be asked again. */
  private interface Question {
    Optional<Boolean> ask() throws IOException;
  }

  private static boolean hasNext(Question question) throws IOException {
    Optional<Boolean> answer = question.ask();
    while (!answer.isPresent()) {
      answer = question.ask();
    }
    return answer.get();
  }

  /** Returns whether the window has room for later rows. */
  private boolean take(TsBlock block, int firstColumn, boolean adding) {
    for (int i = 0; i < block.getPositionCount(); i++) {
      long time = block.getTimeByIndex(i);
      if (time > window.end()) {
        return false;
      }
      Window.Row row = adding ? window.open(time) : window.rows().get(time);
      for (int column = 0; row != null && column < block.getValueColumnCount(); column++) {
        Column values = block.getColumn(column);
        if (!values.isNull(i)) {
          Object value = values.getObject(i);
          int textBytes = value instanceof Binary ? ((Binary) value).getLength() : 0;
          window.set(row, firstColumn + column, value, textBytes);
        }
      }
      window.trim();
    }
    return true;
  }
}
