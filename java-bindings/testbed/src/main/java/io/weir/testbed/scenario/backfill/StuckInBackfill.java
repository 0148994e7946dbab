package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.losses.Alarms;
import java.util.List;

/** New rows pass a message of a backfill that is not committed, and the progress does not. */
public record StuckInBackfill(boolean crash) implements Scenario {
  private static final int NEW_ROWS = 10;

  @Override
  public String work() {
    return "One message of a backfill is held while new rows are written; then "
        + (crash ? "kill -9" : "it is committed, and the node restarts");
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Operator operator = new Operator(bench);
    String database = bench.database("a");
    Load load = bench.load(Style.TABLETS, database, new Load.Shape(10, 20, 2 * Bench.KIB));
    String other = database + ".other";
    bench.seed(other);
    Reader reader = Reader.of(bench, bench.topic(Mode.CONSENSUS));
    load.write(50);
    operator.set("wal-limit-mb = 1");
    operator.expectBackfill(findings);

    List<Delivery> first = bench.read(reader.consumer);
    List<Delivery> held = first.subList(0, 1);
    long heldRows = Delivery.rowCount(held);
    bench.accept(reader.consumer, first.subList(1, first.size()));
    bench.drainUntil(reader.consumer, heldRows);
    bench.writeEntries(other, NEW_ROWS, Long.BYTES);
    bench.drainUntil(reader.consumer, heldRows);
    findings.expect("rows that wait for it", bench.ledger().missing() - heldRows, 0);

    if (!crash) {
      bench.accept(reader.consumer, held);
    }
    Wait.sleep(Loaded.STORED);
    bench.restart(bench.cluster().side());
    bench.awaitReconnection(reader.consumer);
    bench.drainFully(reader.consumer);
    findings.expectAllRows(bench.ledger());
    if (!crash) {
      // Those of the WAL's file that was open.
      findings.expectAtMost("rows repeated", bench.ledger().repeated(), NEW_ROWS);
    }
    new Alarms(bench).expectNone(findings);
  }
}
