package io.weir.testbed.scenario.startup;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** An operator turns one repair off. The node says so, and the rest of the agent works. */
public record RepairLeftOut() implements Scenario {
  private static final String NAME = Setups.REPAIR_LEFT_OUT;

  @Override
  public String work() {
    return "repairs=-" + NAME;
  }

  @Override
  public Setup setup() {
    return Setups.UNUSUAL;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    if (bench.cluster().side() == Side.STOCK) {
      return;
    }
    List<Status.Part> off =
        Status.of(bench.node()).host().parts().stream()
            .filter(part -> part.state().equals("off"))
            .toList();
    findings.expect(
        "status shows it off", off.stream().anyMatch(part -> part.name().equals(NAME)), true);
    // A repair that rests on it goes with it.
    findings.expect(
        "parts off for another reason",
        off.stream().filter(part -> !part.reason().contains(NAME)).map(Status.Part::name).toList(),
        List.of());
    findings.expect(
        "the log says so",
        bench
            .node()
            .log()
            .lines()
            .anyMatch(line -> line.contains("Weir") && line.contains(NAME) && line.contains("off")),
        true);
    String device = bench.region("a");
    Consumer consumer = bench.consumer("reader", bench.topic(Mode.CONSENSUS));
    bench.write(device, 100, Long.BYTES);
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
  }
}
