package io.weir.testbed.faults;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.Iterator;

/**
 * A schedule of faults on three nodes. It ends with its episodes, after the one in which its time
 * is up, or when Weir's deliveries are wrong.
 */
public record Faults(Schedule schedule, Duration length, String ordering) implements Scenario {
  private static final long TIMEOUT_MS = 10_000;

  @Override
  public String work() {
    return "Faults on 3 DataNodes, seed " + schedule.seed() + ", ordering=" + ordering;
  }

  /** With two replicas, a Region has a third node to migrate to. */
  @Override
  public Setup setup() {
    return Setups.withShortRetention(Setups.REPLICATED)
        .with(Setups.REPLICAS, 2)
        .with(Setups.LEASE, TIMEOUT_MS)
        .withAgentOption("ordering=" + ordering)
        .withAgentOption("exclusive=owned*")
        .withAgentOption("consumer-timeout-ms=" + TIMEOUT_MS);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Iterator<Episode> episodes = schedule.episodes();
    long start = System.nanoTime();
    try (Trial trial = new Trial(bench, schedule.seed(), !ordering.equals("none"))) {
      try {
        trial.warmUp();
        while (!trial.isOver() && episodes.hasNext() && Wait.since(start).compareTo(length) < 0) {
          Episode episode = episodes.next();
          System.out.printf("  %5d s  %s%n", Wait.since(start).toSeconds(), episode);
          trial.play(episode);
        }
      } catch (IllegalStateException e) {
        if (bench.cluster().isStopped()) {
          throw e;
        }
        trial.abandon(e.getMessage());
      }
      trial.report(findings);
      if (!trial.isAllWell()) {
        System.out.println("The nodes' logs and status are in " + Evidence.keep(bench.cluster()));
      }
    }
  }
}
