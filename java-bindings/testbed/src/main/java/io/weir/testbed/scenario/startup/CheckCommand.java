package io.weir.testbed.scenario.startup;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Host;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.WeirCommand;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What {@code check} foretells from the jars is what the running node has done. */
public record CheckCommand() implements Scenario {
  @Override
  public String work() {
    return "`check` on the host's jars";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    if (bench.cluster().side() == Side.STOCK) {
      return;
    }
    String options = "--options=" + Cluster.agentOptions(bench.cluster().setup());
    WeirCommand check = WeirCommand.run("check", Host.lib().toString(), "--json", options);
    Status.Report foretold = check.json(Status.Report.class);
    Status.Report running = Status.of(bench.node()).host();
    findings.expect("exit code", check.exitCode(), 0);
    findings.expect(
        "exit code without options",
        WeirCommand.run("check", Host.lib().toString()).exitCode(),
        Host.hasSubscriptionOn() ? 0 : 1);
    findings.expect("release", foretold.release(), running.release());
    findings.expect("the parts agree", foretold.parts().equals(running.parts()), true);
    findings.expect("the pipe part", states(running).get("pipe"), "on");
    findings.expect(
        "the consensus part is on",
        "on".equals(states(running).get("consensus")),
        Host.hasConsensusBroker());
    findings.expect(
        "the switch is on", "on".equals(states(running).get("switch")), !Host.hasSubscriptionOn());
    findings.expect(
        "misfits",
        running.parts().stream().flatMap(part -> part.misfits().stream()).toList(),
        List.of());
  }

  private static Map<String, String> states(Status.Report report) {
    Map<String, String> states = new TreeMap<>();
    report.parts().forEach(part -> states.put(part.name(), part.state()));
    return states;
  }
}
