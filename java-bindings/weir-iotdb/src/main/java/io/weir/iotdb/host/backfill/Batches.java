package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iotdb.db.pipe.resource.memory.PipeMemoryWeightUtil;
import org.apache.tsfile.enums.ColumnCategory;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.utils.DateUtils;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.IMeasurementSchema;

/** Packs windows of rows into tablets, and those into the contents of events. */
final class Batches {
  /** Far below any frame that can carry a WAL's events. Only a single row can be larger. */
  private static final long EVENT_BYTES = 128 << 10;

  /** What a value and a column take in a response at most, apart from their texts. */
  private static final int CELL_BYTES = 9;

  private static final int COLUMN_BYTES = 32;
  private static final long BYTES_PER_CHAR = 3;

  /** The contents of one event. */
  static final class Batch {
    final List<Tablet> tablets = new ArrayList<>();
    long rows;
    long heapBytes;
    private long sentBytes;
  }

  private final Selection selection;
  private final List<Batch> batches = new ArrayList<>();
  private Batch open = new Batch();

  Batches(Selection selection) {
    this.selection = selection;
  }

  void add(Device device, Window window) {
    long headBytes = BYTES_PER_CHAR * device.id.toString().length();
    for (IMeasurementSchema field : device.fields) {
      headBytes += COLUMN_BYTES + BYTES_PER_CHAR * field.getMeasurementName().length();
    }
    for (String tag : device.tags) {
      headBytes += COLUMN_BYTES + BYTES_PER_CHAR * tag.length();
    }
    long rowBytes =
        CELL_BYTES * (1L + device.fields.size() + device.tags.size())
            + (device.tags.isEmpty() ? 0 : device.id.serializedSize());
    List<Map.Entry<Long, Window.Row>> rows = new ArrayList<>();
    for (Map.Entry<Long, Window.Row> row : window.rows().entrySet()) {
      long bytes = rowBytes + row.getValue().textBytes();
      if (open.sentBytes + bytes + (rows.isEmpty() ? headBytes : 0) > EVENT_BYTES) {
        pack(device, rows);
        seal();
      }
      open.sentBytes += bytes + (rows.isEmpty() ? headBytes : 0);
      rows.add(row);
    }
    pack(device, rows);
  }

  List<Batch> all() {
    seal();
    return batches;
  }

  private void seal() {
    if (!open.tablets.isEmpty()) {
      batches.add(open);
    }
    open = new Batch();
  }

  private void pack(Device device, List<Map.Entry<Long, Window.Row>> rows) {
    Tablet tablet = rows.isEmpty() ? null : selection.filtered(tabletOf(device, rows));
    if (tablet != null) {
      open.tablets.add(tablet);
      open.rows += rows.size();
      open.heapBytes += PipeMemoryWeightUtil.calculateTabletSizeInBytes(tablet);
    }
    rows.clear();
  }

  private Tablet tabletOf(Device device, List<Map.Entry<Long, Window.Row>> rows) {
    Tablet tablet =
        selection.isOfTables()
            ? tableTablet(device, rows.size())
            : new Tablet(device.id.toString(), new ArrayList<>(device.fields), rows.size());
    for (int row = 0; row < rows.size(); row++) {
      tablet.addTimestamp(row, rows.get(row).getKey());
      for (int tag = 0; tag < device.tags.size(); tag++) {
        tablet.addValue(device.tags.get(tag), row, device.tagValue(tag));
      }
      Object[] values = rows.get(row).getValue().values;
      for (int column = 0; column < values.length; column++) {
        IMeasurementSchema field = device.fields.get(column);
        Object value = values[column];
        tablet.addValue(
            field.getMeasurementName(),
            row,
            value != null && field.getType() == TSDataType.DATE
                ? DateUtils.parseIntToLocalDate((Integer) value)
                : value);
      }
    }
    return tablet;
  }

  private static Tablet tableTablet(Device device, int rows) {
    List<String> names = new ArrayList<>();
    List<TSDataType> types = new ArrayList<>();
    List<ColumnCategory> categories = new ArrayList<>();
    for (String tag : device.tags) {
      names.add(tag);
      types.add(TSDataType.STRING);
      categories.add(ColumnCategory.TAG);
    }
    for (IMeasurementSchema field : device.fields) {
      names.add(field.getMeasurementName());
      types.add(field.getType());
      categories.add(ColumnCategory.FIELD);
    }
    return new Tablet(device.id.getTableName(), names, types, categories, rows);
  }
}
