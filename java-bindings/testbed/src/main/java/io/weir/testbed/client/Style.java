package io.weir.testbed.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.weir.testbed.cluster.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.utils.Binary;
import org.apache.tsfile.write.record.Tablet;

/** The ways in which an application writes. */
public enum Style {
  TABLETS("insertTablets"),
  RECORDS("insertRecords"),
  ALIGNED_TABLETS("insertAlignedTablets"),
  ALIGNED_RECORDS("insertAlignedRecords"),
  /** A statement has the rows of one device. */
  SQL("SQL"),
  TABLE_TABLET("table tablets"),
  TABLE_SQL("table SQL");

  /** The column of a table that tells its devices apart. */
  static final String TAG = "device";

  private final String words;

  Style(String words) {
    this.words = words;
  }

  public String words() {
    return words;
  }

  /** What the devices of a load in this style are named after. */
  public String word() {
    return "by_" + name().toLowerCase(Locale.ROOT);
  }

  public boolean isTableModel() {
    return this == TABLE_TABLET || this == TABLE_SQL;
  }

  /** Sends the points in one call. A table's database must be the session's current one. */
  void send(Sql sql, List<Point> points) {
    switch (this) {
      case TABLETS -> sql.call(words, session -> session.insertTablets(tablets(points), true));
      case ALIGNED_TABLETS ->
          sql.call(words, session -> session.insertAlignedTablets(tablets(points), true));
      case RECORDS, ALIGNED_RECORDS -> sendRecords(sql, points);
      case SQL ->
          sql.execute(
              "insert into %s(time, %s) values %s"
                  .formatted(
                      points.get(0).device(), Writer.MEASUREMENT, tuples(points, point -> "")));
      case TABLE_TABLET ->
          sql.call(words, session -> session.insertRelationalTablet(tableTablet(points)));
      case TABLE_SQL ->
          sql.execute(
              "insert into %s(time, %s, %s) values %s"
                  .formatted(
                      points.get(0).table(),
                      TAG,
                      Writer.MEASUREMENT,
                      tuples(points, point -> "'" + point.tag() + "',")));
    }
  }

  private void sendRecords(Sql sql, List<Point> points) {
    // The session removes null values from these lists, so they must be its to change.
    List<String> devices = column(points, Point::device);
    List<Long> times = column(points, Point::time);
    List<List<String>> names = column(points, point -> one(Writer.MEASUREMENT));
    List<List<TSDataType>> types = column(points, point -> one(TSDataType.BLOB));
    List<List<Object>> values = column(points, point -> one(point.value()));
    sql.call(
        words,
        this == RECORDS
            ? session -> session.insertRecords(devices, times, names, types, values)
            : session -> session.insertAlignedRecords(devices, times, names, types, values));
  }

  static Map<String, Tablet> tablets(List<Point> points) {
    Map<String, Tablet> tablets = new LinkedHashMap<>();
    points.stream()
        .collect(Collectors.groupingBy(Point::device, LinkedHashMap::new, Collectors.toList()))
        .forEach((device, own) -> tablets.put(device, Point.tablet(own)));
    return tablets;
  }

  static Tablet tableTablet(List<Point> points) {
    Tablet tablet =
        new Tablet(
            points.get(0).table(),
            List.of(TAG, Writer.MEASUREMENT),
            List.of(TSDataType.STRING, TSDataType.BLOB),
            tagAndField(),
            points.size());
    for (int index = 0; index < points.size(); index++) {
      tablet.addValue(TAG, index, new Binary(points.get(index).tag().getBytes(UTF_8)));
    }
    return Point.fill(tablet, points);
  }

  /** By name, since the testbed is compiled against a release that has this enum elsewhere. */
  @SuppressWarnings("unchecked")
  static <T> List<T> tagAndField() {
    try {
      Class<?> category = Class.forName("org.apache.tsfile.enums.ColumnCategory");
      return (List<T>)
          List.of(category.getField("TAG").get(null), category.getField("FIELD").get(null));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("table tablets need IoTDB 2.0.12", e);
    }
  }

  private static String tuples(List<Point> points, Function<Point, String> tag) {
    return points.stream()
        .map(
            point ->
                "(%d,%sX'%s')"
                    .formatted(
                        point.time(),
                        tag.apply(point),
                        HexFormat.of().formatHex(point.value().getValues())))
        .collect(Collectors.joining(","));
  }

  private static <T> List<T> column(List<Point> points, Function<Point, T> cell) {
    return points.stream().map(cell).collect(Collectors.toCollection(ArrayList::new));
  }

  private static <T> List<T> one(T element) {
    return new ArrayList<>(Collections.singleton(element));
  }
}
