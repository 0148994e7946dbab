package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.backfill.Operator;
import java.util.concurrent.CompletableFuture;

/**
 * A node tells its peer the time while one of its writes, which bears an earlier time, is not yet
 * finished. The peer then leads, and begins and ends a backfill.
 */
public record WriteInProgress() implements Scenario {
  @Override
  public String work() {
    return "2 DataNodes; the new leader fills from its files during the old one's last write";
  }

  @Override
  public Setup setup() {
    return Pair.SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = Pair.caughtUp(bench);

    Hold unfinished = Hold.at(bench, pair.leader(), Delay.WRITE_APPLIED);
    CompletableFuture<?> writing =
        CompletableFuture.runAsync(() -> bench.write(pair.device(), 5, Long.BYTES));
    unfinished.awaitReached();
    pair.region().moveLeaderTo(pair.follower());
    Wait.sleep(Bench.QUIET);
    if (bench.cluster().side() == Side.WEIR) {
      findings.expect("a backfill has begun and ended", replay(bench, pair), true);
    }
    unfinished.lift();
    writing.join();
    bench.drain(pair.consumer());
    findings.expectAllRows(bench.ledger());
  }

  private static boolean replay(Bench bench, Pair pair) {
    int before = pair.follower().log().length();
    new Operator(bench).replay(pair.follower(), pair.topic(), "beginning");
    return bench.await(
        () -> {
          pair.consumer().commit(pair.consumer().poll(Bench.QUIET));
          return pair.follower().log().indexOf("has ended its backfill", before) >= 0;
        });
  }
}
