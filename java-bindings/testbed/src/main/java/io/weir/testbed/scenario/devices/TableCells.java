package io.weir.testbed.scenario.devices;

import static java.util.stream.Collectors.joining;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Mirror;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.backfill.Operator;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Cutting a table's tablets by device changes no cell. A group with {@code ordering=owner}, which
 * gets IoTDB's events whole, is the witness.
 */
public record TableCells() implements Scenario {
  private static final List<String> TYPES =
      List.of(
          "boolean", "int32", "int64", "float", "double", "text", "string", "date", "timestamp");

  /** Among them null tags, and two devices whose tags read the same when joined. */
  private static final List<String> TAGS =
      List.of("'a.b','1'", "'a','b.1'", "null,'2'", "'2',null", "'null','2'", "'größe',''");

  private static final int ROWS_EACH = 70;

  @Override
  public String work() {
    return "Table rows of every type, with nulls, are cut by device";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String witnesses = "w" + bench.group();
    new Operator(bench).set("group." + witnesses + ".ordering = owner");
    String database = bench.tableDatabase("a");
    Sql sql = Sql.forTables(bench.node(), database);
    bench.atEnd(sql::close);
    sql.execute(
        "create table wide(site string tag, unit string tag, %s, z blob)"
            .formatted(TYPES.stream().map(type -> "c_" + type + " " + type).collect(joining(","))));
    String topic = bench.tableTopic("all", Mode.CONSENSUS, database);
    Consumer whole =
        bench.subscribe(Consumer.pullTables(bench.settings("whole").group(witnesses)), topic);
    Consumer cut = bench.subscribe(Consumer.pullTables(bench.settings("cut")), topic);
    int rows = ROWS_EACH * TAGS.size();
    sql.execute(
        "insert into wide(time,site,unit,%s,z) values %s"
            .formatted(
                TYPES.stream().map(type -> "c_" + type).collect(joining(",")),
                IntStream.range(0, rows).mapToObj(TableCells::tuple).collect(joining(","))));
    Map<String, String> expected = read(bench, whole, rows, findings);
    Map<String, String> got = read(bench, cut, rows, findings);
    findings.expectAtLeast("cells that are not null", expected.size(), 9L * rows);
    findings.expect("those of cut events", got.size(), expected.size());
    expected.entrySet().removeAll(got.entrySet());
    findings.expect(
        "the first that differs", expected.entrySet().stream().findFirst().orElse(null), null);
  }

  /** The devices take turns, and the nulls fall differently in each row. */
  private static String tuple(int row) {
    List<String> values =
        List.of(
            Boolean.toString(row % 3 == 0),
            Integer.toString(row),
            Long.toString(row * 10_000_000_000L),
            row + ".5",
            row + ".25",
            "'größe " + row + "'",
            row % 4 == 0 ? "''" : "'s" + row + "'",
            "'" + LocalDate.of(2024, 1, 1).plusDays(row) + "'",
            Integer.toString(row),
            "X'%04x'".formatted(row));
    return "(%d,%s,%s)"
        .formatted(
            row + 1,
            TAGS.get(row % TAGS.size()),
            IntStream.range(0, values.size())
                .mapToObj(column -> (row + 3 * column) % 11 < 2 ? "null" : values.get(column))
                .collect(joining(",")));
  }

  private static Map<String, String> read(
      Bench bench, Consumer consumer, int count, Findings findings) {
    Mirror mirror = new Mirror(true);
    long rows = 0;
    List<Delivery> some;
    do {
      some = bench.read(consumer);
      mirror.apply(some);
      rows += Delivery.rowCount(some);
      consumer.commit(some);
    } while (!some.isEmpty() && rows < count);
    findings.expect("rows of " + consumer.name() + " events", rows, count);
    return mirror.cells();
  }
}
