package io.weir.testbed.scenario.keeper;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A node that takes no clients yet can hear of no consumer, so it must time none out. */
public record LongStart() implements Scenario {
  /** The keeper gives an attentive consumer 15 s. */
  private static final Duration PAST_TIMEOUT = Duration.ofSeconds(20);

  @Override
  public String work() {
    return "A node takes longer to start than its consumer's timeout";
  }

  @Override
  public Setup setup() {
    return Setups.DURABLE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Feeds feeds = new Feeds(bench);
    new Reader(feeds);
    Hold start = Hold.at(bench, bench.node(), Delay.NOT_YET_SERVING);
    CompletableFuture<Void> restart =
        CompletableFuture.runAsync(() -> bench.restart(bench.cluster().side()));
    start.awaitReached();
    Wait.sleep(PAST_TIMEOUT);
    start.lift();
    restart.join();
    feeds.write();
    bench.awaitRows();
    findings.expect("it was timed out", bench.node().log().contains("has timed out"), false);
    findings.expectAllRows(bench.ledger());
  }
}
