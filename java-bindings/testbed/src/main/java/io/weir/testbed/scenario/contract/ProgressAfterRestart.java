package io.weir.testbed.scenario.contract;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Readings;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** IoTDB's own views must not take a lag that is not known yet for none. */
public record ProgressAfterRestart() implements Scenario {
  private static final int BACKLOG = 50;

  @Override
  public String work() {
    return "Restart with a backlog of " + BACKLOG + " entries that nobody polls";
  }

  @Override
  public Setup setup() {
    return Setups.STEPWISE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    String topic = bench.topic(Mode.CONSENSUS);
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), topic);
    bench.write(device, 10, Long.BYTES);
    bench.drain(consumer);
    bench.writeEntries(device, BACKLOG, Long.BYTES);
    bench.node().stop();
    bench.restart(bench.cluster().side());

    List<String> states =
        bench.awaitReading(
            () -> Readings.progressStates(bench.node(), topic), found -> !found.isEmpty());
    findings.note("state for SHOW SUBSCRIPTIONS", states);
    findings.expect("reads as caught up", states.isEmpty() || states.contains("CAUGHT_UP"), false);
    findings.expectAtLeast("IoTDB's lag summary", Readings.summaryLag(bench.node(), topic), 1);
    bench.awaitReconnection(consumer);
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
  }
}
