package io.weir.testbed.scenario.devices;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.Workers;
import io.weir.testbed.scenario.Workers.Habit;
import java.time.Duration;

/** A group that keeps up has no reason to share a Region. */
public record KeptUp() implements Scenario {
  private static final int COUNT = 40;

  @Override
  public String work() {
    return "40 Regions, 40 consumers that keep up";
  }

  @Override
  public Setup setup() {
    return Setup.PLAIN.with(Setups.REGIONS, COUNT).withTiming();
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Load load = bench.load(Style.TABLETS, bench.database("a"), new Load.Shape(12 * COUNT, 1));
    Workers workers = new Workers(bench, bench.topic(Mode.CONSENSUS), Habit.AUTO_COMMIT);
    workers.startAll(Crowd.numbered(COUNT));
    long start = System.nanoTime();
    for (int call = 0; call < 20; call++) {
      load.write(1);
      Wait.sleep(Duration.ofMillis(500));
    }
    workers.noteTimeToFinish(start, findings);
    findings.expect("consumers that worked", workers.journal().shares().size(), COUNT);
    findings.expect("Regions that reach several", bench.ledger().scatteredRegions(), 0);
    workers.expectOrderAndNoRepeats(findings);
  }
}
