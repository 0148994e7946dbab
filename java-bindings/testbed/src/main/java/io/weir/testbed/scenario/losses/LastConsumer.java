package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.stream.IntStream;

/** IoTDB drops a backlog with the group's last consumer. Before 2.0.12, Weir only counts that. */
public record LastConsumer(Mode mode) implements Scenario {
  private static final int BACKLOG = 10;

  @Override
  public String work() {
    return "The last consumer of a "
        + mode.kind()
        + " topic closes, with "
        + BACKLOG
        + " entries unread";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(mode);
    Consumer consumer = bench.consumer("reader", topic);
    Runnable writeEntry =
        () -> {
          bench.write(device, 1, Long.BYTES);
          bench.flush();
        };
    writeEntry.run();
    bench.drainFully(consumer);
    IntStream.range(0, BACKLOG).forEach(entry -> writeEntry.run());
    findings.expect("lag before", bench.awaitLag(topic, BACKLOG), BACKLOG);
    consumer.close();
    if (Host.isAtLeast2012()) {
      bench.drainFully(bench.consumer("next", topic));
      findings.expectEachRowOnce(bench.ledger());
    }
    new Alarms(bench)
        .expectLost(Host.isAtLeast2012() ? bench.ledger().missing() : BACKLOG, findings);
  }
}
