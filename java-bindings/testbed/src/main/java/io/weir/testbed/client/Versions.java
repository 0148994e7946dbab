package io.weir.testbed.client;

import io.weir.testbed.cluster.Sql;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** Writes rows at chosen times, also over earlier ones, and follows what a consumer ends on. */
public final class Versions {
  private record Key(String device, long time) {
    static Key of(Row row) {
      return new Key(row.device(), row.time());
    }
  }

  private final SplittableRandom random = new SplittableRandom(1);
  private final Style style;
  private final Map<Key, Row> stored = new HashMap<>();
  private final Map<Key, Row> received = new HashMap<>();
  private final Set<Row> seen = new HashSet<>();
  private final Map<String, Long> newestTimes = new HashMap<>();
  private long late;
  private long repeated;

  public Versions(Style style) {
    this.style = style;
  }

  /** Writes the rows from the first time on, in one call. */
  public void write(Sql sql, String device, long first, int rows, int valueBytes) {
    style.send(sql, store(device, first, rows, valueBytes));
  }

  /** The same by loading a TsFile. */
  public void load(Sql sql, String device, long first, int rows) {
    LoadedFile.load(sql, style, store(device, first, rows, Long.BYTES));
  }

  private List<Point> store(String device, long first, int rows, int valueBytes) {
    List<Point> points =
        LongStream.range(first, first + rows)
            .mapToObj(time -> Point.random(device, time, valueBytes, random))
            .toList();
    Point.rows(points).forEach(row -> stored.put(Key.of(row), row));
    return points;
  }

  public void receive(List<Row> rows) {
    for (Row row : rows) {
      boolean first = received.put(Key.of(row), row) == null;
      long newest = newestTimes.merge(row.device(), row.time(), Math::max);
      late += first && row.time() < newest ? 1 : 0;
      repeated += seen.add(row) ? 0 : 1;
    }
  }

  /** The stored values that have not come. */
  public long missing() {
    return stored.values().stream().filter(row -> !seen.contains(row)).count();
  }

  /** The rows whose stored value came, and after it an older one. */
  public long outdated() {
    return stored.values().stream()
        .filter(row -> seen.contains(row) && !row.equals(received.get(Key.of(row))))
        .count();
  }

  /** The rows that first came after a row of their device with a later time. */
  public long late() {
    return late;
  }

  public long repeated() {
    return repeated;
  }
}
