package io.weir.testbed.faults;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.Iterator;
import java.util.Locale;

/**
 * A schedule of faults on three nodes. It ends with its episodes, after the one in which its time
 * is up, or when rows have not come with Weir.
 */
public record Faults(Schedule schedule, Duration length, Ordering ordering, String wal)
    implements Scenario {
  /** Weir's bound on the WAL, which is more than IoTDB retains here. */
  static final int WAL_LIMIT_MIB = 16;

  static final long TIMEOUT_MS = 10_000;

  @Override
  public String work() {
    return "Faults on 3 DataNodes, seed %d, ordering=%s, %s WAL"
        .formatted(schedule.seed(), ordering.word(), wal);
  }

  /** With two replicas, a Region has a third node to migrate to. */
  @Override
  public Setup setup() {
    return Setups.withShortRetention(Setups.REPLICATED)
        .with("wal_mode", wal.toUpperCase(Locale.ROOT))
        .with(Setups.REPLICAS, 2)
        .with(Setups.LEASE, TIMEOUT_MS)
        .withAgentOption("ordering=" + ordering.word())
        .withAgentOption("exclusive=owned*")
        .withAgentOption("wal-limit-mb=" + WAL_LIMIT_MIB)
        .withAgentOption("consumer-timeout-ms=" + TIMEOUT_MS);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Iterator<Episode> episodes = schedule.episodes();
    Timeline timeline = new Timeline();
    try (Trial trial = new Trial(bench, timeline, schedule.seed(), ordering)) {
      try {
        trial.subscribe();
        while (!trial.isOver() && episodes.hasNext() && timeline.age().compareTo(length) < 0) {
          trial.play(episodes.next());
        }
        trial.finish();
      } catch (RuntimeException e) {
        if (bench.cluster().isStopped()) {
          throw e;
        }
        e.printStackTrace();
        trial.abandon(e.toString());
      }
      trial.report(findings);
    }
  }
}
