package io.weir.testbed.chaos;

import io.weir.testbed.client.Writer;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Writes to some devices without pause for as long as it is open, through any outage. */
final class SteadyWriter implements AutoCloseable {
  private static final Duration PACE = Duration.ofMillis(25);

  private final Writer writer = new Writer();
  private final CompletableFuture<Void> done;
  private volatile boolean open = true;

  SteadyWriter(Bench bench, List<String> devices) {
    done = CompletableFuture.runAsync(() -> work(bench, devices), task -> new Thread(task).start());
  }

  private void work(Bench bench, List<String> devices) {
    while (open) {
      try (Sql sql = new Sql(bench.node())) {
        while (open) {
          for (String device : devices) {
            bench.ledger().expect(writer.write(sql, device, 10, 100));
            Wait.sleep(PACE);
          }
          sql.execute("flush");
        }
      } catch (IllegalStateException nodeIsDown) {
        Wait.sleep(Duration.ofSeconds(1));
      }
    }
  }

  @Override
  public void close() {
    open = false;
    done.join();
  }
}
