package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Writer;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;

/** A queue resumes at the first owed entry that names its writer. Those of a crash name none. */
public record NamelessEntries() implements Scenario {
  /** The asynchronous WAL is written after a second without an entry. */
  static final Duration ON_DISK = Duration.ofSeconds(4);

  @Override
  public String work() {
    return "Unpolled: write 3 rows, kill -9, write one more, restart";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    CaughtUp reader = CaughtUp.of(bench);
    bench.writeEntries(reader.device(), 3, Long.BYTES);
    Wait.sleep(ON_DISK);

    bench.restart(bench.cluster().side());
    findings.expect(
        "rows that IoTDB holds",
        Writer.readBack(bench.sql(), reader.device()).size(),
        bench.ledger().written());
    bench.write(reader.device(), 1, Long.BYTES);
    bench.node().stop();
    bench.restart(bench.cluster().side());

    bench.awaitReconnection(reader.consumer());
    bench.drain(reader.consumer());
    findings.expectAllRows(bench.ledger());
  }
}
