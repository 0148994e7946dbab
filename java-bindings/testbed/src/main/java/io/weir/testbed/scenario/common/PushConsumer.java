package io.weir.testbed.scenario.common;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** The stock push consumer, which polls and commits by itself. */
public record PushConsumer(Mode mode) implements Scenario {
  @Override
  public String work() {
    return "A push consumer";
  }

  @Override
  public Setup setup() {
    return Setups.sizedEvents(mode);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    List<String> devices = List.of(bench.region("a"), bench.region("b"));
    bench.subscribe(
        Consumer.push(
            bench.settings("pushed"),
            delivery -> bench.ledger().receive("pushed", delivery.region(), delivery.rows())),
        bench.topic(mode));
    for (int round = 0; round < 2; round++) {
      devices.forEach(device -> bench.write(device, 100, Long.BYTES));
      bench.flush();
      bench.awaitRows();
    }
    findings.expectEachRowOnce(bench.ledger());
  }
}
