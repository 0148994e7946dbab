package io.weir.testbed.scenario.flow;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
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
import java.util.List;
import java.util.stream.IntStream;

/**
 * Each of about 100 devices gets a row every 100 ms, so a longer gap is time in which it waited.
 */
public record RollingRestart(Setup setup, int regions, boolean rejoinWait) implements Scenario {
  private static final Duration DOWN = Duration.ofSeconds(2);

  @Override
  public String work() {
    return "6 consumers of %s restart in turn, each down 2 s%s"
        .formatted(
            regions == 1 ? "one Region" : regions + " Regions",
            rejoinWait ? "; rejoin-wait-ms=10s" : "");
  }

  @Override
  public void run(Bench bench, Findings findings) {
    if (rejoinWait) {
      new Operator(bench).set("group." + bench.group() + ".rejoin-wait-ms = 10000");
    }
    Load.Shape shape = new Load.Shape(100 / regions, 1);
    List<Load> loads =
        IntStream.range(0, regions)
            .mapToObj(number -> bench.load(Style.TABLETS, bench.database("a" + number), shape))
            .toList();
    Workers workers = new Workers(bench, bench.topic(Mode.CONSENSUS), Habit.AUTO_COMMIT);
    List<String> names = Crowd.numbered(6);
    workers.startAll(names);
    Long movesBefore = moves(bench);
    long start = System.nanoTime();
    loads.forEach(load -> load.start(Duration.ofMillis(100)));
    for (String name : names) {
      Wait.sleep(DOWN);
      workers.close(name);
      Wait.sleep(DOWN);
      workers.subscribe(name);
      workers.start(name, Workers.ROW_TIME);
    }
    Wait.sleep(DOWN);
    Load.stopAll(loads);
    workers.noteTimeToFinish(start, findings);
    findings.note("a device's longest gap (ms)", workers.journal().longestGap().toMillis());
    Long moves = movesBefore == null ? null : moves(bench) - movesBefore;
    if (rejoinWait) {
      findings.expect("moves", moves, 0);
    } else {
      findings.note("moves", moves);
    }
    workers.expectOrderAndNoRepeats(findings);
  }

  private static Long moves(Bench bench) {
    return bench.cluster().side() == Side.STOCK
        ? null
        : Status.of(bench.node()).group(bench.group()).orElseThrow().moves();
  }
}
