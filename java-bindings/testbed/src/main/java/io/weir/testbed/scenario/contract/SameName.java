package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.pipe.Snapshots;
import java.util.ArrayList;
import java.util.List;

/** A tree topic and a table topic share a name, and each keeps its own rows, mode and format. */
public record SameName(Mode treeMode, Mode tableMode) implements Scenario {
  private static final String TABLE = "t";

  @Override
  public String work() {
    return tableMode == Mode.SNAPSHOT
        ? "A live tree topic and a table snapshot of TsFiles with one name"
        : "A tree and a table topic with one name, " + treeMode.kind() + " and " + tableMode.kind();
  }

  @Override
  public Setup setup() {
    return tableMode == Mode.SNAPSHOT ? Setups.STEPWISE : Setup.PLAIN;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    boolean snapshot = tableMode == Mode.SNAPSHOT;
    String device = bench.region("a");
    String topic = bench.topic(treeMode);
    String database = bench.group();
    Sql tables = Tables.create(bench, List.of(TABLE), List.of(topic));
    if (snapshot) {
      bench.writeTable(tables, database, TABLE, 50);
      bench.flush();
    }
    tables.execute(
        "create topic %s with ('database'='%s','table'='%s','mode'='%s'%s)"
            .formatted(
                topic,
                database,
                TABLE,
                tableMode.attribute(),
                snapshot ? ",'format'='" + Consumer.TS_FILE_FORMAT + "'" : ""));
    Consumer tree = bench.consumer("tree", topic);
    // The consumers of one group must all be of one model.
    Consumer table =
        bench.subscribe(
            Consumer.pullTables(bench.settings("table").group(bench.group() + "_t")), topic);
    bench.write(device, 100, Long.BYTES);
    if (!snapshot) {
      bench.writeTable(tables, database, TABLE, 50);
    }
    bench.flush();

    List<Delivery> fromTable = take(bench, table, 50);
    List<Delivery> fromTree = take(bench, tree, 100);
    findings.expect("rows of the tree topic", rowsOf(device, fromTree), 100);
    findings.expect("rows of the table topic", rowsOf(TABLE, fromTable), 50);
    if (snapshot) {
      findings.expect(
          "the table's come as TsFiles", fromTable.stream().allMatch(Delivery::isTsFile), true);
      findings.expect("the snapshot ends", Snapshots.readToEnd(bench, table), true);
      bench.write(device, 100, Long.BYTES);
      bench.flush();
      bench.drain(tree);
    }
    findings.expectEachRowOnce(bench.ledger());
  }

  private static List<Delivery> take(Bench bench, Consumer consumer, int rows) {
    List<Delivery> taken = new ArrayList<>();
    List<Delivery> next;
    do {
      next = bench.read(consumer);
      bench.accept(consumer, next);
      taken.addAll(next);
    } while (!next.isEmpty() && Delivery.rowCount(taken) < rows);
    return taken;
  }

  private static long rowsOf(String device, List<Delivery> deliveries) {
    return deliveries.stream()
        .flatMap(one -> one.rows().stream())
        .filter(row -> row.device().equals(device))
        .count();
  }
}
