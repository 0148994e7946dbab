package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.ConsumerSettings;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Style;
import io.weir.testbed.client.Versions;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** One device whose rows are overwritten, and consumers that keep the last value of each. */
final class Mirror {
  /**
   * Topics are exclusive, unread writes may take 4 MB in place of 200, and progress is stored every
   * 2 s. Two files of rows in order are compacted within a second, and no others.
   */
  static final Setup HURRIED =
      Setups.STEPWISE
          .with("pipe_total_floating_memory_proportion", 0.01)
          .with("inner_compaction_candidate_file_num", 2)
          .with("compaction_schedule_interval_in_ms", 1000)
          .with("enable_unseq_space_compaction", false)
          .with("enable_cross_space_compaction", false)
          .withAgentOption("exclusive=*");

  final Versions versions;

  private final Bench bench;
  private final boolean tables;
  final String database;
  private final String device;

  Mirror(Bench bench, boolean tables) {
    this.bench = bench;
    this.tables = tables;
    this.versions = new Versions(tables ? Style.TABLE_TABLET : Style.TABLETS);
    this.database = tables ? bench.tableDatabase("a") : bench.database("a");
    this.device = tables ? "t.d" : database + ".d";
  }

  String topic(String name, String... attributes) {
    return tables
        ? bench.tableTopic(name, Mode.LIVE, database, attributes)
        : bench.topic(name, Mode.LIVE, device + ".**", attributes);
  }

  Consumer consumer(String name, String... topics) {
    ConsumerSettings settings = bench.settings(name).attentive();
    return bench.subscribe(
        tables ? Consumer.pullTables(settings) : Consumer.pull(settings), topics);
  }

  private Sql session() {
    return tables ? Sql.forTables(bench.node(), database) : new Sql(bench.node());
  }

  void write(long first, int rows, int valueBytes) {
    try (Sql sql = session()) {
      versions.write(sql, device, first, rows, valueBytes);
    }
  }

  void write(long first, int rows) {
    write(first, rows, Long.BYTES);
  }

  /** Leaves the file of late rows open, as IoTDB does when it flushes by itself. */
  void flushRowsInOrder() {
    try (Sql sql = session()) {
      sql.execute("flush " + database + " true");
    }
  }

  void load(long first, int rows) {
    try (Sql sql = session()) {
      versions.load(sql, device, first, rows);
    }
  }

  /** Polls until rows come, and commits them. Returns false if none came. */
  boolean read(Consumer consumer) {
    return take(consumer, bench.read(consumer));
  }

  boolean take(Consumer consumer, List<Delivery> deliveries) {
    deliveries.forEach(delivery -> versions.receive(delivery.rows()));
    consumer.commit(deliveries);
    return !deliveries.isEmpty();
  }

  /** Reads until every stored value has come, and then until nothing does. */
  void drain(Consumer consumer) {
    boolean flows = true;
    while (flows && versions.missing() > 0) {
      flows = read(consumer);
    }
    do {
      flows = take(consumer, consumer.poll(Bench.QUIET));
    } while (flows);
  }

  void expectStoredValues(Findings findings) {
    findings.expect("values that never came", versions.missing(), 0);
    findings.expect("rows that end on an old value", versions.outdated(), 0);
    findings.expect("rows that came after newer ones", versions.late(), 0);
  }
}
