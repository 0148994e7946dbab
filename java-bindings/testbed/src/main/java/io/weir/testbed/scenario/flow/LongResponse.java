package io.weir.testbed.scenario.flow;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import io.weir.testbed.scenario.Workers;
import io.weir.testbed.scenario.Workers.Habit;
import java.time.Duration;
import java.util.List;

/** One full response would be more work than a lease, and than the consumer timeout. */
public record LongResponse() implements Scenario {
  static final Duration LEASE = Duration.ofSeconds(20);
  static final Duration TIMEOUT = Duration.ofSeconds(10);
  static final int MOST_IN_FLIGHT = 20;

  /** Topics whose names begin with "capped" also have a low {@code max-in-flight}. */
  static final Setup SHORT_TIMES =
      Setup.PLAIN
          .with(Setups.LEASE, LEASE.toMillis())
          .with("subscription_consensus_consumer_eviction_timeout_ms", TIMEOUT.toMillis())
          .withAgentOption("max-in-flight@capped_*=" + MOST_IN_FLIGHT);

  @Override
  public String work() {
    return "Lease 20 s, timeout 10 s; 30 s of work in one Region, two consumers";
  }

  @Override
  public Setup setup() {
    return SHORT_TIMES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = Workers.regions(bench, 1);
    Workers workers = new Workers(bench, bench.topic(Mode.CONSENSUS), Habit.COMMIT_EACH);
    List<String> names = Crowd.numbered(2);
    names.forEach(workers::subscribe);
    Workers.writeBacklog(bench, devices, 30_000);
    long start = System.nanoTime();
    names.forEach(name -> workers.start(name, Workers.ROW_TIME));
    workers.noteTimeToFinish(start, findings);
    findings.expectEachRowOnceInOrder(bench.ledger());
  }
}
