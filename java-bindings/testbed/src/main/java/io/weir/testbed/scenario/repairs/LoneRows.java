package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Tally;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.stream.IntStream;

/** A row that has no company must not wait in an open batch for some. */
public record LoneRows() implements Scenario {
  private static final int ROWS = 20;

  /** Longer than the host's batches linger. */
  private static final Duration GAP = Duration.ofMillis(100);

  @Override
  public String work() {
    return ROWS + " single rows, each read before the next is written";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer = bench.consumer("reader", bench.topic(Mode.CONSENSUS));
    Runnable passOneRow =
        () -> {
          Wait.sleep(GAP);
          bench.write(device, 1, Long.BYTES);
          bench.drain(consumer);
        };
    // The first may find the queue without its leader.
    passOneRow.run();

    long lingered =
        IntStream.range(0, ROWS)
            .filter(row -> Tally.LINGERING_ROUNDS.during(bench.node().folder(), passOneRow) > 0)
            .count();
    findings.expect("rows that lingered", lingered, 0);
    findings.expectEachRowOnce(bench.ledger());
  }
}
