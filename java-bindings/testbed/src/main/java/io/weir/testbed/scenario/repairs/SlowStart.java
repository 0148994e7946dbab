package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Scenario;
import java.util.concurrent.CompletableFuture;

/** The timer deletes WAL files after a Region has started, and before its queue is bound. */
public record SlowStart() implements Scenario {
  @Override
  public String work() {
    return "Restart with 20 rows unread; the WAL is swept before the queue is bound";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    CaughtUp reader = CaughtUp.of(bench);
    bench.writeEntries(reader.device(), 20, Long.BYTES);
    // A commit that is not stored yet would repeat, whatever becomes of the WAL.
    Wait.sleep(FewCommits.STORED);
    bench.node().stop();

    Hold start = Hold.at(bench, bench.node(), Delay.ASKING_PROGRESS);
    CompletableFuture<Void> restart =
        CompletableFuture.runAsync(() -> bench.restart(bench.cluster().side()));
    start.awaitReached();
    Hold.watch(bench, bench.node(), Delay.WAL_SWEPT).awaitReached();
    start.lift();
    restart.join();

    bench.awaitReconnection(reader.consumer());
    bench.drain(reader.consumer());
    findings.expectEachRowOnce(bench.ledger());
  }
}
