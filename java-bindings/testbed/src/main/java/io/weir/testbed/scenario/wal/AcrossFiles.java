package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Ledger;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/**
 * A backlog whose writes begin in one WAL file and end in the next.
 *
 * @param crash whether the node is killed in the midst of them
 */
public record AcrossFiles(boolean crash) implements Scenario {
  /**
   * A synchronous WAL finishes a file after any tablet, and these files are full every few writes.
   */
  static final Setup SMALL_FILES =
      Setups.DURABLE.with("wal_file_size_threshold_in_byte", 100 * Bench.KIB);

  private static final Load.Shape SHAPE = new Load.Shape(20, 2, Bench.KIB);
  private static final int CALLS = 20;

  @Override
  public String work() {
    return "insertTablets across the ends of WAL files, " + (crash ? "then kill -9" : "replayed");
  }

  @Override
  public Setup setup() {
    return SMALL_FILES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.database("a");
    Load load = bench.load(Style.TABLETS, database, SHAPE);
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), topic);
    findings.expect("writes flow", load.start().awaitCalls(CALLS, bench.patience()), true);
    if (crash) {
      bench.node().kill();
    }
    load.stop();

    Ledger ledger;
    if (crash) {
      bench.restart(bench.cluster().side());
      ledger = bench.ledger();
      // What the last call stored before the kill is owed too.
      ledger.expect(Replicas.read(bench.cluster(), database).stored());
      bench.awaitReconnection(consumer);
    } else {
      ledger = Passes.rewind(consumer, topic, load.acknowledged());
    }
    // Each event is given back once, so the host must find its writes a second time.
    consumer.nack(bench.read(consumer));
    Passes.drain(bench, consumer, ledger);
    findings.expectAllRows(ledger);
  }
}
