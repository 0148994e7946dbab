package io.weir.testbed.scenario.devices;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Workers;
import io.weir.testbed.scenario.Workers.Habit;
import io.weir.testbed.scenario.backfill.Operator;
import java.time.Duration;

/** Four consumers and one Region, with an {@code ordering} that is not the default. */
public record OtherOrderings(String ordering) implements Scenario {
  @Override
  public String work() {
    return "4 consumers, one Region, ordering=" + ordering;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    new Operator(bench).set("group." + bench.group() + ".ordering = " + ordering);
    Load load = bench.load(Style.TABLETS, bench.database("a"), new Load.Shape(100, 2));
    Workers workers = new Workers(bench, bench.topic(Mode.CONSENSUS), Habit.AUTO_COMMIT);
    workers.startAll(Crowd.numbered(4));
    long start = System.nanoTime();
    // Faster than one consumer works, and slowly enough to make several events.
    for (int call = 0; call < 12; call++) {
      load.write(1);
      Wait.sleep(Duration.ofMillis(80));
    }
    workers.noteTimeToFinish(start, findings);
    int working = workers.journal().shares().size();
    if (ordering.equals("none")) {
      findings.expectAtLeast("consumers that worked", working, 2);
      findings.expectEachRowOnce(bench.ledger());
    } else {
      findings.expect("consumers that worked", working, 1);
      findings.expect("rows out of their Region's order", bench.ledger().outOfRegionOrder(), 0);
      workers.expectOrderAndNoRepeats(findings);
    }
  }
}
