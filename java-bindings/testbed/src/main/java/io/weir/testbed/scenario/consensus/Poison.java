package io.weir.testbed.scenario.consensus;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** A consumer nacks one event again and again. A limit of 0 stands for Weir's default: none. */
public record Poison(int discardAfter) implements Scenario {
  private static final int MOST_TRIES = 15;

  @Override
  public String work() {
    return "Nack one event up to 15 times"
        + (discardAfter == 0 ? "" : ", discard-after=" + discardAfter);
  }

  @Override
  public Setup setup() {
    return discardAfter == 0 ? Setups.STEPWISE : Setups.UNUSUAL;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer("reader", topic);
    List<Row> poison = bench.writeUnexpected(device, 10, Long.BYTES);
    int deliveries = 0;
    List<Delivery> last = bench.read(consumer);
    while (!last.isEmpty() && ++deliveries < MOST_TRIES) {
      consumer.nack(last);
      last = deliveries == discardAfter ? consumer.poll(Bench.QUIET) : bench.read(consumer);
    }
    findings.expect("deliveries", deliveries, discardAfter == 0 ? MOST_TRIES : discardAfter);
    if (discardAfter == 0) {
      bench.ledger().expect(poison);
      bench.accept(consumer, last);
    } else {
      findings.expect(
          "the discard is logged",
          bench
              .node()
              .log()
              .lines()
              .anyMatch(line -> line.contains(topic) && line.contains("iscard")),
          true);
    }
    bench.write(device, 10, Long.BYTES);
    bench.drainUntil(consumer, last.isEmpty() && discardAfter == 0 ? poison.size() : 0);
    findings.expectAllRows(bench.ledger());
    findings.expect("lag at the end", bench.awaitLag(topic, 0), 0);
  }
}
