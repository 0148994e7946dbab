package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Bookmark;
import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A consumer seeks to where it is, and rows are written while the host looks for that place. */
public record SeekBesideWrites() implements Scenario {
  /** So many entries that the search takes the host a while. */
  private static final Load.Shape SHAPE = new Load.Shape(100, 1, 2 * Bench.KIB);

  private static final int CALLS = 150;
  private static final List<Integer> DELAYS_MS = List.of(5, 10, 20, 40, 80);

  @Override
  public String work() {
    return "seekAfter(positions()) while a row is written";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.database("a");
    try (Load history = new Load(bench.cluster(), Style.TABLETS, database, SHAPE, call -> {})) {
      history.write(CALLS);
    }
    String device = database + ".d";
    bench.seed(device);
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer("reader", topic);

    for (int delayMs : DELAYS_MS) {
      bench.write(device, 1, Long.BYTES);
      bench.drain(consumer);
      if (bench.ledger().missing() > 0) {
        break;
      }
      Bookmark here = Bookmark.of(consumer, topic);
      CompletableFuture<Void> seek = CompletableFuture.runAsync(() -> here.seekAfter(consumer));
      Wait.sleep(Duration.ofMillis(delayMs));
      bench.write(device, 1, Long.BYTES);
      seek.join();
    }
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
  }
}
