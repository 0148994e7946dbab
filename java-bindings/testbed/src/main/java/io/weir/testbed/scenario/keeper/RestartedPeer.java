package io.weir.testbed.scenario.keeper;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;

/** A node keeps its connections to another one, which die when that restarts. */
public record RestartedPeer() implements Scenario {
  /**
   * By then the agent has tidied the group up, which would find the dead connection first. And the
   * ConfigNode, which can notice an absence when it is over, has heard of the node again.
   */
  private static final Duration SETTLED = Duration.ofSeconds(8);

  @Override
  public String work() {
    return "A topic that was subscribed is dropped, before and after another node restarts";
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String before = bench.topic("before", Mode.LIVE, bench.root() + ".**");
    String after = bench.topic("after", Mode.LIVE, bench.root() + ".**");
    bench.consumer(Reader.NAME, before, after).close();
    findings.expect("error before", drop(bench, before), null);
    Wait.sleep(SETTLED);
    Node peer = bench.cluster().dataNodes().get(2);
    bench.cluster().restart(peer, bench.cluster().side());
    Wait.sleep(SETTLED);
    bench.cluster().awaitRunning(peer);
    findings.expect("error after", drop(bench, after), null);
  }

  private static String drop(Bench bench, String topic) {
    try {
      bench.sql().execute("drop topic " + topic);
      return null;
    } catch (IllegalStateException refused) {
      return refused.getMessage();
    }
  }
}
