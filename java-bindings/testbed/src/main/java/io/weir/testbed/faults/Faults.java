package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A seeded schedule of faults on three nodes. It ends after that many faults, after the episode in
 * which its time is up, or at the first thing that is wrong.
 */
public record Faults(long seed, long count, Duration length, String ordering) implements Scenario {
  private static final long TIMEOUT_MS = 10_000;

  @Override
  public String work() {
    return "Faults on 3 DataNodes, seed " + seed + ", ordering=" + ordering;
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

  /** The episodes, one a line. */
  public List<String> plan() {
    List<String> lines = new ArrayList<>();
    new Schedule(seed, count).forEachRemaining(episode -> lines.add(episode.toString()));
    return lines;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Schedule schedule = new Schedule(seed, count);
    long faults = 0;
    try (Trial trial = new Trial(bench, seed, !ordering.equals("none"))) {
      List<String> wrong;
      long start = System.nanoTime();
      try {
        wrong = trial.warmUp();
        while (wrong.isEmpty() && schedule.hasNext() && Wait.since(start).compareTo(length) < 0) {
          Episode episode = schedule.next();
          faults += episode.steps().size();
          System.out.printf("  %5d s  %s%n", Wait.since(start).toSeconds(), episode);
          wrong = trial.play(episode);
        }
      } catch (IllegalStateException e) {
        if (bench.cluster().isStopped()) {
          throw e;
        }
        wrong = List.of("the run could not go on: " + e.getMessage());
      }
      findings.note("faults", faults);
      trial.report(findings);
      findings.expect("things wrong", wrong.size(), 0);
      if (!wrong.isEmpty()) {
        explain(wrong, faults, bench.cluster());
      }
    }
  }

  private void explain(List<String> wrong, long faults, Cluster cluster) {
    wrong.forEach(line -> System.out.println("WRONG: " + line));
    System.out.printf("The schedule of `faults --seed %d --faults %d`:%n", seed, faults);
    new Faults(seed, faults, length, ordering)
        .plan()
        .forEach(line -> System.out.println("  " + line));
    System.out.println("The nodes' logs and status are in " + Evidence.keep(cluster));
  }
}
