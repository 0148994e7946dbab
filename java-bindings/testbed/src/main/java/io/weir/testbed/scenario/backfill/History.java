package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;

/** A new group gets what is stored, and then what is written meanwhile. */
public record History(Style style) implements Scenario {
  private static final Load.Shape SHAPE = new Load.Shape(10, 20, 100);

  @Override
  public String work() {
    return "start-from=beginning while writes go on (" + style.words() + ")";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    new Operator(bench).startFromBeginning();
    String database = style.isTableModel() ? bench.tableDatabase("a") : bench.database("a");
    Load load = bench.load(style, database, SHAPE);
    load.write(30);
    bench.flush();
    load.loadFile(bench.node(), 50);
    load.write(30);
    load.start(Duration.ofMillis(20));
    Reader reader =
        style.isTableModel()
            ? Reader.ofTables(bench, bench.tableTopic("all", Mode.CONSENSUS, database))
            : Reader.of(bench, bench.topic(Mode.CONSENSUS));
    reader.drainUntil(bench.ledger().written() / 10);
    load.awaitCalls(5, bench.patience());
    load.stop();
    reader.drainFully();
    reader.expectAll(0, findings);
  }
}
