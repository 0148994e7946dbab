package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;

/** Loaded files come once, each at its place among the writes. */
public record Loaded(Style style, boolean restart) implements Scenario {
  /** Weir stores the progress within about 2 s. */
  static final Duration STORED = Duration.ofSeconds(4);

  @Override
  public String work() {
    return "load between writes%s (%s)"
        .formatted(restart ? ", and one more before a restart" : "", style.words());
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = style.isTableModel() ? bench.tableDatabase("a") : bench.database("a");
    Load load = bench.load(style, database, new Load.Shape(5, 10));
    load.loadFile(bench.node(), 10);
    bench.ledger().writeOffMissing();
    Reader reader =
        style.isTableModel()
            ? Reader.ofTables(bench, bench.tableTopic("all", Mode.CONSENSUS, database))
            : Reader.of(bench, bench.topic(Mode.CONSENSUS));
    load.loadFile(bench.node(), 100);
    reader.drain();
    for (int round = 0; round < 3; round++) {
      load.write(3);
      load.loadFile(bench.node(), 100);
    }
    load.write(3);
    reader.drainFully();
    if (restart) {
      Wait.sleep(STORED);
      load.loadFile(bench.node(), 100);
      bench.node().stop();
      bench.restart(bench.cluster().side());
      load.through(bench.node()).write(1);
      reader.drainFully();
    }
    reader.expectAll(0, findings);
  }
}
