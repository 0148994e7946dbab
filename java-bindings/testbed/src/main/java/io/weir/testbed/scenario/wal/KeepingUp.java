package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Ledger;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.concurrent.CompletableFuture;

/** A consumer reads at the WAL's very end, where a write may be half there. */
public record KeepingUp() implements Scenario {
  private static final Load.Shape SHAPE = new Load.Shape(20, 10);
  private static final int CALLS = 1500;

  @Override
  public String work() {
    return "300,000 rows by insertTablets, 20 tablets a call, while a consumer keeps up";
  }

  @Override
  public Setup setup() {
    return Setups.DEFAULTS;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Load load = bench.load(Style.TABLETS, bench.database("a"), SHAPE);
    Consumer consumer =
        bench.consumer(bench.settings("reader").autoCommit(), bench.topic(Mode.CONSENSUS));
    Ledger ledger = bench.ledger();
    Runnable poll =
        () ->
            consumer
                .poll(Bench.QUIET)
                .forEach(one -> ledger.receive(consumer.name(), one.region(), one.rows()));
    CompletableFuture<Void> writes = CompletableFuture.runAsync(() -> load.write(CALLS));
    while (!writes.isDone()) {
      poll.run();
    }
    writes.join();
    Wait.whileFalling(
        bench.patience(),
        () -> {
          poll.run();
          return ledger.missing();
        });
    findings.expectEachRowOnce(ledger);
  }
}
