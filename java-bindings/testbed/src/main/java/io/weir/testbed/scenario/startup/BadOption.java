package io.weir.testbed.scenario.startup;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** A mistyped option must not leave a DataNode running with other settings than were meant. */
public record BadOption() implements Scenario {
  @Override
  public String work() {
    return "An unknown or bad agent option";
  }

  @Override
  public Setup setup() {
    return Setups.FAILURES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    for (String option : List.of("exclusiv=*", "lease-ms=soon", "max-attempts=-1")) {
      String agent = Cluster.weirAgent(setup().withAgentOption(option));
      findings.expect(
          "starts with " + option, bench.cluster().tryRestart(bench.node(), List.of(agent)), false);
      String name = option.substring(0, option.indexOf('='));
      findings.expect(
          "names " + name, bench.node().log().matches("(?s).*\\b" + name + "\\b.*"), true);
    }
    bench.restart(bench.cluster().side());
  }
}
