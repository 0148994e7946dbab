package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** A node that leads again must go on from what was committed under the other. */
public record LeaderReturns() implements Scenario {
  @Override
  public String work() {
    return "Leadership goes from A to B and back to A";
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Region region = Region.of(bench.cluster(), device);
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    List<Node> leaders = List.of(region.followers().get(0), region.awaitLeader());
    for (Node next : leaders) {
      Commits.knownToFollowers(bench, consumer, device, 300);
      region.moveLeaderTo(next);
    }
    bench.writeEntries(device, 5, Long.BYTES);
    bench.drainFully(consumer);
    findings.expectAllRows(bench.ledger());
    findings.expectAtMost("rows repeated", bench.ledger().repeated(), leaders.size());
  }
}
