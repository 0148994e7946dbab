package io.weir.testbed.scenario.flow;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** A response is lost with its connection, and the same consumer connects again. */
public record NetworkBreak(Mode mode) implements Scenario {
  @Override
  public String work() {
    return "A " + mode.kind() + " response is lost in a short break of the network";
  }

  @Override
  public Setup setup() {
    return DeadHolder.EXCLUSIVE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), bench.topic(mode));
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    findings.expect("rows in the lost response", Delivery.rowCount(bench.read(consumer)), 100);
    consumer.cut();
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    bench.awaitReconnection(consumer);
    bench.drain(consumer);
    findings.expectEachRowOnceInOrder(bench.ledger());
  }
}
