package io.weir.testbed.scenario.common;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** The DataNode dies with one event in flight and more rows waiting. */
public record KillAndRestart(Mode mode) implements Scenario {
  @Override
  public String work() {
    return "kill -9 the DataNode with events in flight, restart";
  }

  @Override
  public Setup setup() {
    return Setups.DURABLE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = List.of(bench.region("a"), bench.region("b"));
    Runnable write = () -> devices.forEach(device -> bench.write(device, 100, Long.BYTES));
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), bench.topic(mode));
    write.run();
    bench.flush();
    bench.drain(consumer);
    write.run();
    bench.flush();
    findings.expectAtLeast("rows in flight", Delivery.rowCount(bench.read(consumer)), 1);
    write.run();
    bench.restart(bench.cluster().side());
    bench.awaitReconnection(consumer);
    write.run();
    bench.flush();
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
    findings.note("rows repeated", bench.ledger().repeated());
  }
}
