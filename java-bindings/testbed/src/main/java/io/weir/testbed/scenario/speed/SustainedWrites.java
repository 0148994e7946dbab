package io.weir.testbed.scenario.speed;

import io.weir.testbed.client.Bulk;
import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What a subscription costs the writers: one client writes flat out, and a consumer reads. */
public record SustainedWrites(Setup setup) implements Scenario {
  private static final Duration WARM_UP = Duration.ofSeconds(10);
  private static final Duration MEASURED = Duration.ofSeconds(20);

  @Override
  public String work() {
    return "insertTablets without a pause for 20 s, while a consumer keeps up";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Bulk bulk = new Bulk(bench.database("a"), 100, 10);
    Consumer consumer =
        bench.consumer(bench.settings("reader").autoCommit(), bench.topic(Mode.CONSENSUS));
    CompletableFuture<Long> rate =
        CompletableFuture.supplyAsync(
            () -> {
              rowsASecond(bench, bulk, WARM_UP);
              return rowsASecond(bench, bulk, MEASURED);
            },
            task -> new Thread(task).start());
    while (!rate.isDone()) {
      bulk.receive(consumer.poll(Bench.QUIET));
    }
    findings.note("rows written a second", rate.join());
    findings.note("rows behind at the end", bulk.written() - bulk.received() - bulk.skipped());
    boolean flowing = true;
    while (flowing && bulk.received() + bulk.skipped() < bulk.written()) {
      List<Delivery> some = consumer.poll(bench.patience());
      bulk.receive(some);
      flowing = !some.isEmpty();
    }
    findings.expect("rows missing or out of order", bulk.written() - bulk.received(), 0);
  }

  private static long rowsASecond(Bench bench, Bulk bulk, Duration time) {
    long before = bulk.written();
    long start = System.nanoTime();
    while (Wait.since(start).compareTo(time) < 0) {
      bulk.write(bench.sql());
    }
    return (bulk.written() - before) * 1000 / Wait.since(start).toMillis();
  }
}
