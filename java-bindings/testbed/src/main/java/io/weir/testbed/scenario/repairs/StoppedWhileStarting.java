package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.concurrent.CompletableFuture;

/** A node frees WAL files when it stops, also if it has not bound its queues yet. */
public record StoppedWhileStarting() implements Scenario {
  @Override
  public String work() {
    return "Restart with 20 rows unread; the node is stopped again while it starts";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    bench.writeEntries(device, 20, Long.BYTES);
    bench.node().stop();

    Hold start = Hold.at(bench, bench.node(), Delay.ASKING_PROGRESS);
    CompletableFuture<Boolean> cameUp =
        CompletableFuture.runAsync(() -> bench.restart(bench.cluster().side()))
            .handle((nothing, failure) -> failure == null);
    start.awaitReached();
    bench.node().stop();
    findings.expect("the interrupted start succeeds", cameUp.join(), false);
    start.lift();

    bench.restart(bench.cluster().side());
    bench.awaitReconnection(consumer);
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
  }
}
