package io.weir.testbed.client;

import java.lang.reflect.Array;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.utils.BitMap;
import org.apache.tsfile.write.record.Tablet;

/** What a consumer ends up with if it stores each value that it gets over the one before. */
public final class Mirror {
  private final boolean tableModel;
  private final Map<String, String> cells = new TreeMap<>();

  public Mirror(boolean tableModel) {
    this.tableModel = tableModel;
  }

  public void apply(List<Delivery> deliveries) {
    deliveries.forEach(one -> StockClient.tablets(one.message()).forEachRemaining(this::apply));
  }

  /** By {@code device time column}, each value with its type. */
  public Map<String, String> cells() {
    return new TreeMap<>(cells);
  }

  private void apply(Tablet tablet) {
    long[] times = (long[]) Members.read(tablet, "timestamps");
    Object[] columns = (Object[]) Members.read(tablet, "values");
    BitMap[] nulls = (BitMap[]) Members.read(tablet, "bitMaps");
    int rows = (Integer) Members.read(tablet, "rowSize");
    for (int row = 0; row < rows; row++) {
      String device = tableModel ? tablet.getDeviceID(row).toString() : tablet.getDeviceId();
      for (int column = 0; column < columns.length; column++) {
        if (nulls == null || nulls[column] == null || !nulls[column].isMarked(row)) {
          Object schema = tablet.getSchemas().get(column);
          Object value = Array.get(columns[column], row);
          cells.put(
              "%s %d %s".formatted(device, times[row], Members.get(schema, "getMeasurementName")),
              Members.get(schema, "getType")
                  + " "
                  + (value instanceof Binary bytes
                      ? HexFormat.of().formatHex(bytes.getValues())
                      : value));
        }
      }
    }
  }
}
