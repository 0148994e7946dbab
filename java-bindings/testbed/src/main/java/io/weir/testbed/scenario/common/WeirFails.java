package io.weir.testbed.scenario.common;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.launcher.Saboteur;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** Weir's core panics with one event in flight and more rows waiting. */
public record WeirFails(Mode mode) implements Scenario {
  private static final String REMEDY = "Restart this DataNode";

  @Override
  public String work() {
    return "Weir panics inside the DataNode, which is then restarted";
  }

  @Override
  public Setup setup() {
    return Setups.DURABLE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    if (bench.cluster().side() == Side.STOCK) {
      return;
    }
    String device = bench.region("a");
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), bench.topic(mode));
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    findings.expectAtLeast("rows in flight", Delivery.rowCount(bench.read(consumer)), 1);

    String fault = Saboteur.HATCH.call(bench.node().folder()).getProperty(bench.group());
    findings.expect("the panic becomes", fault, "GroupFailedException");
    bench.write(device, 100, Long.BYTES);
    bench.flush();
    findings.expect("a poll names the remedy", pollError(consumer).contains(REMEDY), true);
    findings.expect(
        "log lines of Weir's with the remedy",
        bench.node().log().lines().filter(line -> isRemedy(line, bench.group())).count(),
        1);

    bench.restart(Side.WEIR);
    bench.awaitReconnection(consumer);
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
  }

  /** The panic also stops the groups that earlier scenarios left, and each says so. */
  private static boolean isRemedy(String line, String group) {
    return line.contains(" ERROR ") && line.contains(REMEDY) && line.contains(group);
  }

  private static String pollError(Consumer consumer) {
    try {
      return "no error, but " + consumer.poll(Bench.QUIET);
    } catch (IllegalStateException e) {
      return e.getMessage();
    }
  }
}
