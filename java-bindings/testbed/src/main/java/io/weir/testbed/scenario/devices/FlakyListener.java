package io.weir.testbed.scenario.devices;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Row;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Workers;
import io.weir.testbed.scenario.Workers.Habit;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Four push consumers fail on one row in a thousand, the first time that they come to it. */
public record FlakyListener(Setup setup, int calls) implements Scenario {
  @Override
  public String work() {
    return "A listener fails now and then";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Load load = bench.load(Style.TABLETS, bench.database("a"), Sharing.SHAPE);
    Workers workers = new Workers(bench, bench.topic(Mode.CONSENSUS), Habit.COMMIT_EACH);
    Set<Row> failed = ConcurrentHashMap.newKeySet();
    for (String name : Crowd.numbered(4)) {
      workers.listen(name, Workers.ROW_TIME, row -> row.checksum() % 1000 == 0 && failed.add(row));
    }
    long start = System.nanoTime();
    for (int call = 0; call < calls; call++) {
      load.write(1);
      Wait.sleep(Duration.ofMillis(100));
    }
    workers.noteTimeToFinish(start, findings);
    findings.expectAtLeast("failures", failed.size(), 1);
    findings.note("rows repeated", bench.ledger().repeated());
    workers.expectOrder(findings);
  }
}
