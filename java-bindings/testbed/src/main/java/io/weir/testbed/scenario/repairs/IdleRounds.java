package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Tally;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** A pipe topic's task must rest while it has nothing to do, and still do its work afterwards. */
public record IdleRounds() implements Scenario {
  /** A task that rests for 20 ms makes 50, and one that spins over 10,000. */
  private static final int MOST_PER_SECOND = 500;

  @Override
  public String work() {
    return "A pipe topic that nobody polls or writes to";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer = bench.consumer("reader", bench.topic(Mode.LIVE));

    long start = System.nanoTime();
    long rounds = Tally.PIPE_ROUNDS.during(bench.node().folder(), () -> Wait.sleep(Bench.QUIET));
    findings.expectAtMost(
        "idle rounds a second", rounds * 1000 / Wait.since(start).toMillis(), MOST_PER_SECOND);
    findings.expect("the task runs", rounds > 0, true);

    bench.write(device, 1, Long.BYTES);
    bench.flush();
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
  }
}
