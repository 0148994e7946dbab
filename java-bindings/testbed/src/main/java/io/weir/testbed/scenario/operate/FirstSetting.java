package io.weir.testbed.scenario.operate;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/** A DataNode that was started with no option gets a settings file, and loses it again. */
public record FirstSetting() implements Scenario {
  @Override
  public String work() {
    return "weir.properties appears in the conf folder, turns bad, and goes";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Console console = new Console(bench);
    String device = bench.region("a");
    Consumer consumer = bench.consumer("reader", bench.topic(Mode.LIVE));
    findings.expect("the pause is taken up", console.set("paused", "true", "of the file"), true);
    bench.write(device, 10, Long.BYTES);
    bench.flush();
    findings.expect("a bad value is named", console.set("paused", "no?", "at line 1"), true);
    findings.expect("status --check then", console.awaitCheck(1), 1);
    findings.expect("rows during the pause", Delivery.rowCount(consumer.poll(Bench.QUIET)), 0);

    console.deleteSettings();
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
    findings.expect("status --check without a file", console.awaitCheck(0), 0);
  }
}
