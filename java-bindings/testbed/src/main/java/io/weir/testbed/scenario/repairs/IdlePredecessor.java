package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;

/** A restarted node counts the old leader's entries from nothing, and must not wait for them. */
public record IdlePredecessor() implements Scenario {
  @Override
  public String work() {
    return "2 DataNodes; the follower restarts, and takes over from an idle leader";
  }

  @Override
  public Setup setup() {
    return Pair.SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = Pair.of(bench);
    bench.writeEntries(pair.device(), 5, Long.BYTES);
    bench.drain(pair.consumer());
    pair.region().awaitReplicated();

    pair.follower().stop();
    Hold toldOfLeader = Hold.watch(bench, pair.follower(), Delay.WRITERS_ARRIVE);
    bench.cluster().revive();
    toldOfLeader.awaitReached();
    Wait.sleep(Bench.QUIET);

    LateWriters.during(bench, pair.follower(), () -> pair.region().moveLeaderTo(pair.follower()));
    pair.writeAndDrain(bench);
    findings.expectAllRows(bench.ledger());
  }
}
