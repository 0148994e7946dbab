package io.weir.testbed.scenario.consensus;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** The Region with less lag always comes second, and its event never fits beside the first. */
public record UnevenBacklogs() implements Scenario {
  @Override
  public String work() {
    return "Backlogs of 40 and 5 events of 600 KB, frame 1 MiB";
  }

  @Override
  public Setup setup() {
    return Setups.STEPWISE;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String longer = bench.region("a");
    String shorter = bench.region("b");
    Consumer consumer =
        bench.consumer(bench.settings("reader").frame(Bench.MIB), bench.topic(Mode.CONSENSUS));
    for (int event = 0; event < 45; event++) {
      bench.write(event < 40 ? longer : shorter, 10, 60_000);
    }
    bench.drain(consumer);
    findings.expectEachRowOnce(bench.ledger());
    findings.expect("nacks", bench.nacks(), 0);
  }
}
