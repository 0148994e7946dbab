package io.weir.iotdb.host.consensus;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.tsfile.utils.BitMap;
import org.apache.tsfile.write.record.Tablet;

/** Some rows of one tablet, in their order. */
final class Excerpt {
  final Tablet tablet;
  final MessageHeading heading;

  /** Which of the events that are cut together it is from. */
  final int event;

  /** Null for all. */
  private int[] rows;

  private int count;

  private Excerpt(Tablet tablet, MessageHeading heading, int event, int[] rows, int count) {
    this.tablet = tablet;
    this.heading = heading;
    this.event = event;
    this.rows = rows;
    this.count = count;
  }

  static Excerpt all(Tablet tablet, MessageHeading heading, int event) {
    return new Excerpt(tablet, heading, event, null, tablet.getRowSize());
  }

  /** One of the same tablet, to {@link #add} rows to. */
  Excerpt empty() {
    return new Excerpt(tablet, heading, event, new int[1], 0);
  }

  void add(int row) {
    if (count == rows.length) {
      rows = Arrays.copyOf(rows, 2 * count);
    }
    rows[count++] = row;
  }

  int count() {
    return count;
  }

  private int row(int index) {
    return rows == null ? index : rows[index];
  }

  private boolean isWhole() {
    return count == tablet.getRowSize();
  }

  /** The same rows, so many at a time. */
  static List<List<Excerpt>> split(List<Excerpt> excerpts, int rowsInEach) {
    List<List<Excerpt>> parts = new ArrayList<>();
    int room = 0;
    for (Excerpt excerpt : excerpts) {
      for (int from = 0; from < excerpt.count; ) {
        if (room == 0) {
          parts.add(new ArrayList<>());
          room = rowsInEach;
        }
        Excerpt piece = excerpt.empty();
        for (; room > 0 && from < excerpt.count; room--) {
          piece.add(excerpt.row(from++));
        }
        parts.get(parts.size() - 1).add(piece);
      }
    }
    return parts;
  }

  /** A whole tablet stays as it is. Other neighbours are joined, since each costs its schema. */
  static List<Tablet> toTablets(List<Excerpt> excerpts) {
    List<Tablet> tablets = new ArrayList<>();
    for (int from = 0, to; from < excerpts.size(); from = to) {
      Excerpt first = excerpts.get(from);
      to = from + 1;
      while (to < excerpts.size() && excerpts.get(to - 1).joins(excerpts.get(to))) {
        to++;
      }
      tablets.add(first.isWhole() ? first.tablet : join(excerpts.subList(from, to)));
    }
    return tablets;
  }

  private boolean isNoOlderThan(Excerpt earlier) {
    long newest = Long.MIN_VALUE;
    for (int index = 0; index < earlier.count; index++) {
      newest = Math.max(newest, earlier.tablet.getTimestamp(earlier.row(index)));
    }
    for (int index = 0; index < count; index++) {
      if (tablet.getTimestamp(row(index)) < newest) {
        return false;
      }
    }
    return true;
  }

  /** The client sorts a tablet by time, so a write that goes back begins a new one. */
  private boolean joins(Excerpt next) {
    Tablet other = next.tablet;
    if (isWhole()
        || next.isWhole()
        || !next.isNoOlderThan(this)
        || !Objects.equals(tablet.getDeviceId(), other.getDeviceId())
        || !tablet.getSchemas().equals(other.getSchemas())
        || !tablet.getColumnTypes().equals(other.getColumnTypes())) {
      return false;
    }
    for (int column = 0; column < tablet.getSchemas().size(); column++) {
      if ((tablet.getValues()[column] == null) != (other.getValues()[column] == null)) {
        return false;
      }
    }
    return true;
  }

  private static Tablet join(List<Excerpt> excerpts) {
    Tablet model = excerpts.get(0).tablet;
    int count = countOf(excerpts);
    long[] times = new long[count];
    Object[] columns = new Object[model.getSchemas().size()];
    BitMap[] nulls = new BitMap[columns.length];
    for (int column = 0; column < columns.length; column++) {
      Object values = model.getValues()[column];
      columns[column] =
          values == null ? null : Array.newInstance(values.getClass().getComponentType(), count);
    }
    int to = 0;
    for (Excerpt excerpt : excerpts) {
      for (int index = 0; index < excerpt.count; index++, to++) {
        int row = excerpt.row(index);
        times[to] = excerpt.tablet.getTimestamp(row);
        for (int column = 0; column < columns.length; column++) {
          if (columns[column] != null) {
            System.arraycopy(excerpt.tablet.getValues()[column], row, columns[column], to, 1);
          }
          if (excerpt.tablet.isNull(row, column)) {
            nulls[column] = nulls[column] == null ? new BitMap(count) : nulls[column];
            nulls[column].mark(to);
          }
        }
      }
    }
    return new Tablet(
        model.getDeviceId(),
        model.getSchemas(),
        model.getColumnTypes(),
        times,
        columns,
        nulls,
        count);
  }

  static int countOf(List<Excerpt> excerpts) {
    int count = 0;
    for (Excerpt excerpt : excerpts) {
      count += excerpt.count;
    }
    return count;
  }
}
