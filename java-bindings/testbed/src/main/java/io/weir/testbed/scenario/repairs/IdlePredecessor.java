package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Scenario;

/**
 * A restarted node must not wait for entries of the old leader's that it has. It counts them from
 * nothing, and after a crash does not find them under their writer's name.
 */
public record IdlePredecessor(boolean crashes) implements Scenario {
  @Override
  public String work() {
    return "2 DataNodes; the follower %s, and takes over from an idle leader"
        .formatted(crashes ? "crashes" : "restarts");
  }

  @Override
  public Setup setup() {
    return Pair.SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = Pair.of(bench);
    bench.write(pair.device(), 1, Long.BYTES);
    bench.drain(pair.consumer());
    bench.write(pair.device(), 1, Long.BYTES);
    pair.region().awaitReplicated();

    if (crashes) {
      Wait.sleep(NamelessEntries.ON_DISK);
      pair.follower().kill();
    } else {
      pair.follower().stop();
    }
    Hold toldOfLeader = Hold.watch(bench, pair.follower(), Delay.WRITERS_ARRIVE);
    bench.cluster().revive();
    toldOfLeader.awaitReached();
    Wait.sleep(Bench.QUIET);

    LateWriters.during(bench, pair.follower(), () -> pair.region().moveLeaderTo(pair.follower()));
    pair.write(bench, 5);
    bench.drain(pair.consumer());
    findings.expectAllRows(bench.ledger());
  }
}
