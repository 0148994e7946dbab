package io.weir.iotdb.host.consensus;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.tsfile.enums.ColumnCategory;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.write.record.Tablet;
import org.apache.tsfile.write.schema.IMeasurementSchema;

/** One row of a tablet, with all that a client can read of it. */
final class Cells {
  final String device;

  private final long time;
  private final List<String> cells = new ArrayList<>();

  private Cells(Tablet tablet, int row) {
    Map<String, Object> tags = new TreeMap<>();
    for (int column = 0; column < tablet.getSchemas().size(); column++) {
      IMeasurementSchema schema = tablet.getSchemas().get(column);
      ColumnCategory category = tablet.getColumnTypes().get(column);
      Object value =
          tablet.getValues()[column] == null || tablet.isNull(row, column)
              ? null
              : Array.get(tablet.getValues()[column], row);
      if (category == ColumnCategory.TAG && value != null) {
        tags.put(schema.getMeasurementName(), value);
      }
      Object exact =
          value instanceof Binary ? Arrays.toString(((Binary) value).getValues()) : value;
      cells.add(
          schema.getMeasurementName() + " " + schema.getType() + " " + category + " " + exact);
    }
    StringBuilder name = new StringBuilder(tablet.getDeviceId());
    tags.forEach((tag, value) -> name.append(',').append(tag).append('=').append(value));
    this.device = name.toString();
    this.time = tablet.getTimestamp(row);
  }

  /** In the order of the client's result sets, which sort each tablet by time. */
  static List<Cells> of(List<Tablet> tablets) {
    List<Cells> all = new ArrayList<>();
    for (Tablet tablet : tablets) {
      int first = all.size();
      for (int row = 0; row < tablet.getRowSize(); row++) {
        all.add(new Cells(tablet, row));
      }
      all.subList(first, all.size()).sort(Comparator.comparingLong(row -> row.time));
    }
    return all;
  }

  @Override
  public String toString() {
    return device + " at " + time + ": " + cells;
  }
}
