package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import java.util.List;

/** An exclusive pipe topic keeps the order of a file's events through a nack. */
public record NackOrder() implements Scenario {
  private static final int DEVICES = 40;

  @Override
  public String work() {
    return "The first event of a 40 MB file is read and nacked, exclusive=*";
  }

  @Override
  public Setup setup() {
    return Setup.PLAIN.withAgentOption("exclusive=*");
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.database("a");
    for (int device = 0; device < DEVICES; device++) {
      bench.write(database + ".d" + device, 100, 10_000);
    }
    bench.flush();
    Consumer consumer = bench.consumer("reader", bench.topic(Mode.LIVE));
    List<Delivery> first = bench.read(consumer);
    findings.expectAtLeast("rows nacked", Delivery.rowCount(first), 1);
    findings.expectAtLeast(
        "rows in later events", bench.ledger().written() - Delivery.rowCount(first), 1);
    // For the host to make the next event.
    Wait.sleep(Bench.QUIET);
    consumer.nack(first);
    List<Delivery> next = bench.read(consumer);
    findings.expect(
        "it comes first", !next.isEmpty() && next.get(0).rows().equals(first.get(0).rows()), true);
    bench.accept(consumer, next);
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
  }
}
