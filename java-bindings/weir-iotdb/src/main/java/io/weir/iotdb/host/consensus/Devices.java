package io.weir.iotdb.host.consensus;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.tsfile.enums.ColumnCategory;
import org.apache.tsfile.write.record.Tablet;

/** Sorts rows by their device: a tree's path, or a table with the values of its tags. */
final class Devices {
  private final Map<String, List<Excerpt>> excerpts = new LinkedHashMap<>();

  /** In the order of the devices' first rows. */
  Map<String, List<Excerpt>> excerpts() {
    return excerpts;
  }

  void add(Excerpt whole) {
    Tablet tablet = whole.tablet;
    List<Integer> tags = tagsOf(tablet);
    if (tags.isEmpty()) {
      of(String.valueOf(tablet.getDeviceId())).add(whole);
      return;
    }
    Excerpt current = null;
    for (int row = 0; row < tablet.getRowSize(); row++) {
      if (current == null || !hasTagsOfRowBefore(tablet, tags, row)) {
        List<Excerpt> ofDevice = of(nameOf(tablet, tags, row));
        if (ofDevice.isEmpty() || !isOf(ofDevice.get(ofDevice.size() - 1), tablet)) {
          ofDevice.add(whole.empty());
        }
        current = ofDevice.get(ofDevice.size() - 1);
      }
      current.add(row);
    }
  }

  @SuppressWarnings("ReferenceEquality") // Two writes may hold equal rows.
  private static boolean isOf(Excerpt excerpt, Tablet tablet) {
    return excerpt.tablet == tablet;
  }

  private List<Excerpt> of(String device) {
    return excerpts.computeIfAbsent(device, name -> new ArrayList<>());
  }

  /** By name, since writes may list a table's columns in any order. */
  private static List<Integer> tagsOf(Tablet tablet) {
    List<Integer> tags = new ArrayList<>(0);
    List<ColumnCategory> categories = tablet.getColumnTypes();
    for (int column = 0; column < categories.size(); column++) {
      if (categories.get(column) == ColumnCategory.TAG) {
        tags.add(column);
      }
    }
    tags.sort(Comparator.comparing(column -> columnName(tablet, column)));
    return tags;
  }

  private static String columnName(Tablet tablet, int column) {
    return tablet.getSchemas().get(column).getMeasurementName();
  }

  private static boolean hasTagsOfRowBefore(Tablet tablet, List<Integer> tags, int row) {
    for (int column : tags) {
      if (!Objects.equals(tag(tablet, row, column), tag(tablet, row - 1, column))) {
        return false;
      }
    }
    return true;
  }

  private static Object tag(Tablet tablet, int row, int column) {
    Object[] values = (Object[]) tablet.getValues()[column];
    return values == null || tablet.isNull(row, column) ? null : values[row];
  }

  /** As {@code meters,site=a,unit=7}. A tag that is null is the same as one that is left out. */
  private static String nameOf(Tablet tablet, List<Integer> tags, int row) {
    StringBuilder name = new StringBuilder(String.valueOf(tablet.getDeviceId()));
    for (int column : tags) {
      Object value = tag(tablet, row, column);
      if (value != null) {
        name.append(',').append(columnName(tablet, column)).append('=').append(value);
      }
    }
    return name.toString();
  }
}
