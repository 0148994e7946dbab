package io.weir.iotdb.backfill;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The earliest rows of one device that fit a budget of memory. Its columns are read one after the
 * other, and the window's end moves back whenever it is too full.
 */
public final class Window {
  /** What the heap takes for a row of the map, and for one boxed value in it. */
  private static final int ROW_BYTES = 96;

  private static final int CELL_BYTES = 28;

  private final TreeMap<Long, Row> rows = new TreeMap<>();
  private final int columns;
  private final long mostBytes;
  private long end;
  private long bytes;

  /** A row's values, null where it has none. */
  public static final class Row {
    public final Object[] values;
    private long textBytes;

    private Row(int columns) {
      values = new Object[columns];
    }

    /** The length of its texts and blobs. */
    public long textBytes() {
      return textBytes;
    }
  }

  public Window(int columns, long end, long mostBytes) {
    this.columns = columns;
    this.end = end;
    this.mostBytes = mostBytes;
  }

  /** The last time up to which the window has every row. */
  public long end() {
    return end;
  }

  public long bytes() {
    return bytes;
  }

  public NavigableMap<Long, Row> rows() {
    return rows;
  }

  /** The row at that time, which must not be past the end. It is made if there is none. */
  public Row open(long time) {
    return rows.computeIfAbsent(
        time,
        key -> {
          bytes += fixedBytes();
          return new Row(columns);
        });
  }

  public void set(Row row, int column, Object value, int textBytes) {
    row.values[column] = value;
    row.textBytes += textBytes;
    bytes += textBytes;
  }

  /** Gives up the latest rows until the rest fits. One row is kept, whatever its size. */
  public void trim() {
    while (bytes > mostBytes && rows.size() > 1) {
      Map.Entry<Long, Row> last = rows.pollLastEntry();
      bytes -= fixedBytes() + last.getValue().textBytes;
      end = last.getKey() - 1;
    }
  }

  private long fixedBytes() {
    return ROW_BYTES + (long) CELL_BYTES * columns;
  }
}
