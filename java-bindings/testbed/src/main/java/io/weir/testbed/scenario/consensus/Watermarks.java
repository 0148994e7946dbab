package io.weir.testbed.scenario.consensus;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** Watermarks reach the consumer, and hold up no rows although nobody commits them. */
public record Watermarks() implements Scenario {
  @Override
  public String work() {
    return "Watermarks";
  }

  @Override
  public Setup setup() {
    return Setups.UNUSUAL;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer = bench.consumer("reader", bench.topic(Mode.CONSENSUS));
    for (String round : List.of("first", "second")) {
      long newest = bench.write(device, 100, Long.BYTES).get(99).time();
      bench.drain(consumer);
      long watermark =
          bench.awaitReading(
              () -> {
                bench.accept(consumer, consumer.poll(Bench.QUIET));
                return consumer.watermark();
              },
              seen -> seen == newest);
      findings.expect(round + " watermark", watermark, newest);
    }
    findings.expectEachRowOnce(bench.ledger());
  }
}
