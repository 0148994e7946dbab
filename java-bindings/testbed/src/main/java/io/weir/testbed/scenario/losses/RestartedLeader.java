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

/** A new leader waits for the old one's entries, which it had received before its own restart. */
public record RestartedLeader(boolean crashes) implements Scenario {
  @Override
  public String work() {
    return "A follower %s, and then takes over from an idle leader"
        .formatted(crashes ? "crashes" : "restarts");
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
    Node leader = region.awaitLeader();
    Node follower = region.followers().get(0);
    Commits.knownToFollowers(bench, consumer, device, 20);
    bench.writeEntries(device, 3, Long.BYTES);
    region.awaitReplicated();
    if (crashes) {
      follower.kill();
    } else {
      follower.stop();
    }
    bench.cluster().revive();
    bench.reconnect();
    region.moveLeaderTo(leader);
    region.moveLeaderTo(follower);
    bench.writeEntries(device, 5, Long.BYTES);
    // One may still go through the old leader, and a restarted replica holds that back for 10 s.
    region.awaitReplicated();
    bench.awaitReconnection(consumer);
    bench.drainFully(consumer);
    findings.expectAllRows(bench.ledger());
  }
}
