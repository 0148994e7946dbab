package io.weir.testbed.scenario.consensus;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** A consumer nacks one row again and again, until {@code discard-after} gives it up. */
public record Discard() implements Scenario {
  private static final int MOST_TRIES = 6;

  @Override
  public String work() {
    return "Nack one row again and again, discard-after=" + Setups.DISCARD_AFTER;
  }

  @Override
  public Setup setup() {
    return Setups.UNUSUAL;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer("reader", topic);
    bench.writeUnexpected(device, 1, Long.BYTES);
    int deliveries = 0;
    List<Delivery> last = bench.read(consumer);
    while (!last.isEmpty() && ++deliveries < MOST_TRIES) {
      consumer.nack(last);
      last = deliveries == Setups.DISCARD_AFTER ? consumer.poll(Bench.QUIET) : bench.read(consumer);
    }
    findings.expect("deliveries", deliveries, Setups.DISCARD_AFTER);
    findings.expect(
        "the discard is logged",
        bench
            .node()
            .log()
            .lines()
            .anyMatch(line -> line.contains(topic) && line.contains("iscard")),
        true);
    bench.write(device, 10, Long.BYTES);
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
    findings.expect("lag at the end", bench.awaitLag(topic, 0), 0);
  }
}
