package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;

/** The old leader's last rows reach the new one when that has read its WAL and gone to sleep. */
public record LateReplication() implements Scenario {
  /** Stamped after the routes, the news of the writers ends the wait for the old leader. */
  private static final Duration STAMP = Duration.ofSeconds(2);

  @Override
  public String work() {
    return "2 DataNodes; 5 rows are replicated after the lead has moved, and no write follows";
  }

  @Override
  public Setup setup() {
    return Pair.SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = Pair.caughtUp(bench);

    Hold replication = Hold.at(bench, pair.follower(), Delay.ENTRIES_ARRIVE);
    bench.write(pair.device(), 5, Long.BYTES);
    replication.awaitReached();
    Hold.at(bench, bench.cluster().configNode(), Delay.STAMPING_WRITERS, STAMP);
    Hold writers = Hold.watch(bench, pair.follower(), Delay.WRITERS_ARRIVE);
    // A queue that has once waited for the old leader never sleeps again.
    Hold waking = Hold.at(bench, pair.follower(), Delay.QUEUE_WAKES);
    pair.region().moveLeaderTo(pair.follower());
    writers.awaitReached();
    waking.awaitReached();
    Wait.sleep(Bench.QUIET);
    waking.lift();
    bench.accept(pair.consumer(), pair.consumer().poll(Bench.QUIET));
    findings.expect("rows on their way", bench.ledger().missing(), 5);
    replication.lift();

    bench.drain(pair.consumer());
    findings.expectAllRows(bench.ledger());
  }
}
