package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** A Region's only replica moves to another node, which must take its empty WAL for no gap. */
public record Migration() implements Scenario {
  @Override
  public String work() {
    return "2 DataNodes, 1 replica; migrate a Region with all committed";
  }

  @Override
  public Setup setup() {
    return Setup.PLAIN
        .withDataNodes(2)
        .with(Setups.REPLICAS, 1)
        .with("schema_replication_factor", 1);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Region region = Region.of(bench.cluster(), device);
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    Commits.oneByOne(bench, consumer, device, 100);
    region.migrateFrom(region.awaitLeader());
    bench.writeEntries(device, 20, Long.BYTES);
    bench.drainFully(consumer);
    findings.expectEachRowOnce(bench.ledger());
    new Alarms(bench).expectNone(findings);
  }
}
