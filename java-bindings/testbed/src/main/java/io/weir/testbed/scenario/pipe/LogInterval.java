package io.weir.testbed.scenario.pipe;

import io.weir.testbed.launcher.EmptyNodeLog;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.util.Properties;

/** A poll meets this only in a narrow race, so the launcher makes the poll's call itself. */
public record LogInterval() implements Scenario {
  @Override
  public String work() {
    return "The host is about to warn while it has no queue";
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Properties answer = EmptyNodeLog.HATCH.call(bench.node().folder());
    findings.expect("queues", answer.getProperty(EmptyNodeLog.QUEUES), 0);
    findings.expect("thrown", answer.getProperty(EmptyNodeLog.THROWN), null);
  }
}
