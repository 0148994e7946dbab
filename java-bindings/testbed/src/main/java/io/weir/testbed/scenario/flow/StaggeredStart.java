package io.weir.testbed.scenario.flow;

import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Workers;
import io.weir.testbed.scenario.Workers.Habit;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The first to poll must not take the work of those who are about to. */
public record StaggeredStart() implements Scenario {
  private static final int COUNT = 20;
  private static final int ROWS_IN_REGION = 10_000;

  @Override
  public String work() {
    return "20 consumers start 200 ms apart; 20 Regions with 10 s of work each";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = Workers.regions(bench, COUNT);
    Workers workers = new Workers(bench, bench.topic(Mode.CONSENSUS), Habit.AUTO_COMMIT);
    List<String> names = Crowd.numbered(COUNT);
    names.forEach(workers::subscribe);
    Workers.writeBacklog(bench, devices, ROWS_IN_REGION);

    long start = System.nanoTime();
    for (String name : names) {
      workers.start(name, Workers.ROW_TIME);
      Wait.sleep(Duration.ofMillis(200));
    }
    workers.noteTimeToFinish(start, findings);
    Map<String, Long> shares = workers.journal().shares();
    findings.expect("consumers that worked", shares.size(), COUNT);
    findings.note(
        "largest share (%)", 100 * Collections.max(shares.values()) / (COUNT * ROWS_IN_REGION));
    workers.expectOrderAndNoRepeats(findings);
  }
}
