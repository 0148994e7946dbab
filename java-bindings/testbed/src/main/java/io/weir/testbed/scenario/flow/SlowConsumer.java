package io.weir.testbed.scenario.flow;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.util.List;

/** With equal shares the slow one needs 50 s. Shared out by speed, the work takes 12.5. */
public record SlowConsumer(int regions, Variant variant) implements Scenario {
  private static final int ROWS = 40_000;
  private static final int TIMES_SLOWER = 5;

  @Override
  public String work() {
    return "One of 4 consumers is 5 times slower; "
        + regions
        + " Regions with backlogs; "
        + variant.words();
  }

  @Override
  public Setup setup() {
    return Variant.setup();
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = Workers.regions(bench, regions);
    Workers workers = new Workers(bench, variant.topic(bench), variant.autoCommits());
    workers.subscribe("slow");
    workers.start("slow", Workers.ROW_TIME.multipliedBy(TIMES_SLOWER));
    workers.startAll(Crowd.numbered(3));

    long start = System.nanoTime();
    Workers.writeBacklog(bench, devices, ROWS / regions);
    workers.noteTimeToFinish(start, findings);
    findings.expectAtMost(
        "rows left to the slow one", workers.takeShares().get("slow"), ROWS / 4 - 1);
    variant.expectRows(bench, findings);
  }
}
