package io.weir.testbed.scenario.guide;

import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** Follows docs/guide.md, with the statements, commands and output that stand on that page. */
public record Guide() implements Scenario {
  @Override
  public String work() {
    return "The guide: create a topic, consume, redeploy, scale, replay";
  }

  @Override
  public Setup setup() {
    return Setups.DEFAULTS;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    new Reader(bench, findings).follow();
  }
}
