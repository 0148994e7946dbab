package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/**
 * A replica leads for a while with a peer's later write and without the earlier one.
 *
 * @param inHistory whether it has the later one before it leads
 */
public record OvertakenInPipe(boolean inHistory) implements Scenario {
  private static final int EARLIER_ROWS = 5;

  @Override
  public String work() {
    return "2 DataNodes; a replicated write is overtaken "
        + (inHistory ? "before" : "after")
        + " the lead moves; the later one is committed, and the lead returns";
  }

  @Override
  public Setup setup() {
    return Pair.PIPE_SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = Pair.caughtUp(bench, Mode.LIVE);
    Hold first = Hold.at(bench, pair.follower(), Delay.ENTRIES_ARRIVE);
    bench.write(pair.device(), EARLIER_ROWS, Long.BYTES);
    first.awaitReached();
    Delay.ENTRIES_ARRIVE.letOthersPass(pair.follower().folder());
    bench.write(pair.device(), 1, Long.BYTES);
    if (inHistory) {
      Wait.sleep(OvertakenBatch.OVERTAKEN);
    }
    pair.region().moveLeaderTo(pair.follower());
    // The old leader drops its pipe meanwhile.
    Wait.sleep(Bench.QUIET);
    bench.drainUntil(pair.consumer(), EARLIER_ROWS);
    findings.expect("rows that the new leader lacks", bench.ledger().missing(), EARLIER_ROWS);
    // The ConfigNode collects the progress meanwhile.
    Wait.sleep(Bench.QUIET.multipliedBy(2));
    pair.region().moveLeaderTo(pair.leader());
    Wait.sleep(Bench.QUIET);
    first.lift();
    bench.drain(pair.consumer());
    findings.expectAllRows(bench.ledger());
  }
}
