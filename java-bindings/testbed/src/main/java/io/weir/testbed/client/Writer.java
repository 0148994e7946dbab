package io.weir.testbed.client;

import io.weir.testbed.cluster.Sql;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Writes rows of one BLOB value, at times that never repeat. Random values do not compress. */
public final class Writer {
  static final String MEASUREMENT = "v";

  private final SplittableRandom random = new SplittableRandom(1);
  private long nextTime = Row.SEED_TIME + 1;

  /** Writes one tablet, and returns its rows once IoTDB has acknowledged them. */
  public List<Row> write(Sql sql, String device, int rows, int valueBytes) {
    nextTime += rows;
    return insert(sql, device, nextTime - rows, rows, valueBytes);
  }

  /** Writes rows that lie that far apart into a TsFile, and has IoTDB {@code load} it. */
  public List<Row> load(Sql sql, String device, int rows, int valueBytes, Duration apart) {
    List<Point> points = new ArrayList<>();
    for (int row = 0; row < rows; row++, nextTime += apart.toMillis()) {
      points.add(Point.random(device, nextTime, valueBytes, random));
    }
    LoadedFile.load(sql, Style.TABLETS, points);
    return Point.rows(points);
  }

  /** Writes to a table with one BLOB field, whose name stands for the rows' device. */
  public List<Row> writeTable(Sql sql, String database, String table, int count) {
    List<Row> rows = new ArrayList<>();
    List<String> tuples = new ArrayList<>();
    for (int index = 0; index < count; index++, nextTime++) {
      byte[] value = new byte[Long.BYTES];
      random.nextBytes(value);
      tuples.add("(%d, X'%s')".formatted(nextTime, HexFormat.of().formatHex(value)));
      rows.add(Row.of(table, nextTime, value));
    }
    sql.execute(
        "insert into %s.%s(time, %s) values %s"
            .formatted(database, table, MEASUREMENT, String.join(",", tuples)));
    return rows;
  }

  /** The rows of a device that a query returns. */
  public static Set<Row> readBack(Sql sql, String device) {
    return readBack(sql, device, Row.SEED_TIME);
  }

  /** The same for the rows after that time. */
  public static Set<Row> readBack(Sql sql, String device, long after) {
    Set<Row> rows = new HashSet<>();
    String query = "select %s from %s where time > %d".formatted(MEASUREMENT, device, after);
    for (Map<String, String> row : sql.query(query)) {
      byte[] value =
          HexFormat.of().parseHex(row.get(device + "." + MEASUREMENT).substring("0x".length()));
      rows.add(Row.of(device, Long.parseLong(row.get("Time")), value));
    }
    return rows;
  }

  /** Makes IoTDB create the device and its Region, with a row that consumers here pass over. */
  public void seed(Sql sql, String device) {
    insert(sql, device, Row.SEED_TIME, 1, 1);
  }

  private List<Row> insert(Sql sql, String device, long firstTime, int count, int valueBytes) {
    List<Point> points = points(device, firstTime, count, valueBytes);
    sql.insert(Point.tablet(points));
    return Point.rows(points);
  }

  private List<Point> points(String device, long firstTime, int count, int valueBytes) {
    return LongStream.range(firstTime, firstTime + count)
        .mapToObj(time -> Point.random(device, time, valueBytes, random))
        .toList();
  }
}
