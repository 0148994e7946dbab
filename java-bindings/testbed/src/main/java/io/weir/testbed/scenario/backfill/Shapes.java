package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Mirror;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Backfill must leave a consumer with the very values that IoTDB's own reading of the WAL leaves
 * another with, less those that are deleted. Each row ends in a blob, which the testbed reads.
 */
public record Shapes(boolean tables) implements Scenario {
  private static final List<String> TYPES =
      List.of(
          "boolean", "int32", "int64", "float", "double", "text", "string", "date", "timestamp");
  private static final String COLUMNS =
      "c_boolean,c_int32,c_int64,c_float,c_double,c_text,c_string,c_date,c_timestamp";
  private static final String VALUES = "true,-1,2,1.5,2.5,'größe','','2024-02-29',5";

  /** Before 1970, in two time partitions after it, and far ahead. */
  private static final List<Long> TIMES = List.of(-5L, 1L, 2L, 700_000_000L, 4_000_000_000_000L);

  private static final long DELETED = 2;

  @Override
  public String work() {
    return "Every type, nulls, overwrites, deletes and a filter, against the WAL's reading ("
        + (tables ? "tables" : "tree")
        + ")";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    new Operator(bench).startFromBeginning();
    String database = tables ? bench.tableDatabase("a") : bench.database("a");
    Sql sql = tables ? Sql.forTables(bench.node(), database) : new Sql(bench.node());
    bench.atEnd(sql::close);
    List<String> topics = tables ? createTables(bench, sql, database) : createTree(bench, database);
    List<Consumer> witnesses =
        topics.stream()
            .map(
                topic ->
                    open(bench, bench.settings("w_" + topic).group("w" + bench.group()), topic))
            .toList();
    if (tables) {
      writeTables(sql);
    } else {
      writeTree(sql, database);
    }
    for (int index = 0; index < topics.size(); index++) {
      String topic = topics.get(index);
      Map<String, String> expected = read(bench, witnesses.get(index), 1);
      expected.keySet().removeIf(cell -> cell.contains(" " + DELETED + " "));
      Map<String, String> filled =
          read(bench, open(bench, bench.settings(topic), topic), expected.size());
      String name = topic.substring(0, topic.indexOf('_'));
      findings.expectAtLeast(name + ": values from the WAL", expected.size(), TIMES.size() - 1L);
      findings.expect(name + ": that backfill lacks", without(expected, filled), Map.of());
      findings.expect(name + ": that only backfill has", without(filled, expected), Map.of());
    }
  }

  private Consumer open(Bench bench, ConsumerSettings settings, String topic) {
    return bench.subscribe(tables ? Consumer.pullTables(settings) : Consumer.pull(settings), topic);
  }

  /** Waits for that many values, since backfill may rest between its steps, and then for quiet. */
  private Map<String, String> read(Bench bench, Consumer consumer, int values) {
    Mirror mirror = new Mirror(tables);
    List<Delivery> some;
    do {
      some = mirror.cells().size() < values ? bench.read(consumer) : consumer.poll(Bench.QUIET);
      mirror.apply(some);
      consumer.commit(some);
    } while (!some.isEmpty());
    return mirror.cells();
  }

  private static Map<String, String> without(Map<String, String> all, Map<String, String> some) {
    Map<String, String> rest = new TreeMap<>(all);
    rest.entrySet().removeAll(some.entrySet());
    return rest;
  }

  private static List<String> createTree(Bench bench, String database) {
    for (String type : TYPES) {
      bench.sql().execute("create timeseries %s.`plain.1`.c_%s %s".formatted(database, type, type));
    }
    bench.sql().execute("create timeseries %s.`plain.1`.z blob".formatted(database));
    bench
        .sql()
        .execute("create aligned timeseries %s.lined(%s, z blob)".formatted(database, typed()));
    return List.of(
        bench.topic(Mode.CONSENSUS),
        bench.topic("column", Mode.CONSENSUS, database + ".*.z"),
        bench.topic("device", Mode.CONSENSUS, database + ".lined.*"));
  }

  private static void writeTree(Sql sql, String database) {
    for (String device : List.of(database + ".`plain.1`", database + ".lined")) {
      String into =
          "insert into "
              + device
              + "(time,%s,z) "
              + (device.endsWith("lined") ? "aligned " : "")
              + "values (%d,%s,X'%s')";
      TIMES.forEach(time -> sql.execute(into.formatted(COLUMNS, time, VALUES, "01")));
      sql.execute("flush");
      sql.execute(into.formatted("c_int32", 1, "7", "02"));
      sql.execute(into.formatted("c_text", 3, "'alone'", "03"));
      sql.execute("delete from %s.* where time = %d".formatted(device, DELETED));
    }
  }

  private static List<String> createTables(Bench bench, Sql sql, String database) {
    sql.execute(
        "create table wide(site string tag, unit string tag, maker string attribute, %s, z blob)"
            .formatted(typed()));
    sql.execute("create table other(z blob)");
    return List.of(
        bench.tableTopic("all", Mode.CONSENSUS, database),
        bench.tableTopic("table", Mode.CONSENSUS, database, "table", "oth.*"),
        bench.tableTopic(
            "column",
            Mode.CONSENSUS,
            database,
            "column-filter",
            "column_name in (\"c_date\", \"z\")"));
  }

  private static void writeTables(Sql sql) {
    String into = "insert into wide(time,site,unit,%s,z) values (%d,%s,%s,X'%s')";
    for (String tags : List.of("'a.b','1'", "null,'2'", "'c',null")) {
      TIMES.forEach(time -> sql.execute(into.formatted(COLUMNS, time, tags, VALUES, "01")));
      sql.execute("flush");
      sql.execute(into.formatted("c_int32", 1, tags, "7", "02"));
      sql.execute(into.formatted("c_text", 3, tags, "'alone'", "03"));
    }
    TIMES.forEach(
        time -> sql.execute("insert into other(time,z) values (%d,X'04')".formatted(time)));
    sql.execute("alter table wide add column floor string tag");
    sql.execute("insert into wide(time,site,unit,floor,z) values (4,'a.b','1','top',X'05')");
    for (String table : List.of("wide", "other")) {
      sql.execute("delete from %s where time = %d".formatted(table, DELETED));
    }
  }

  private static String typed() {
    return String.join(", ", TYPES.stream().map(type -> "c_" + type + " " + type).toList());
  }
}
