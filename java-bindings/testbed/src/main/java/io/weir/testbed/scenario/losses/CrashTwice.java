package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** The second crash finds unread rows in the open WAL file, behind stored progress. */
public record CrashTwice(int laterRows) implements Scenario {
  @Override
  public String work() {
    return "Commit 100 rows; unpolled: kill -9, write 50, kill -9, write " + laterRows;
  }

  @Override
  public Setup setup() {
    return Setups.DURABLE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    Commits.oneByOne(bench, consumer, device, 100);
    for (int rows : List.of(50, laterRows)) {
      bench.restart(bench.cluster().side());
      bench.writeEntries(device, rows, Long.BYTES);
    }
    bench.awaitReconnection(consumer);
    bench.drainFully(consumer);
    findings.expectAllRows(bench.ledger());
    findings.note("rows repeated", bench.ledger().repeated());
    findings.expect("counted as lost", new Alarms(bench).lost(), 0);
  }
}
