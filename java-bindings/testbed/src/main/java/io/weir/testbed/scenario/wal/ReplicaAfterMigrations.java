package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Row;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/**
 * Shows a fault of IoTDB's replication, with no topic at all. The node that runs a migration keeps
 * its connection to a peer. If that restarts, the next migration fails to tell it of the new
 * replica, and goes on.
 */
public record ReplicaAfterMigrations() implements Scenario {
  static final Setup SETUP = Setups.REPLICATED.with(Setups.REPLICAS, 2);

  @Override
  public String work() {
    return "No topic; a migration, a restart of its target, another migration, and writes";
  }

  @Override
  public Setup setup() {
    return SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Cluster cluster = bench.cluster();
    String database = bench.database("a");
    Load records = bench.load(Style.RECORDS, database, new Load.Shape(4, 2));
    records.write(1);
    Region region = new Region(cluster, database);
    Node first = region.awaitLeader();
    records.through(cutReplication(cluster, region)).write(10);
    List<Row> rows = records.acknowledged();
    findings.note("IoTDB logged its failure", first.log().contains("to build sync log channel"));
    ReplicaLoss.count(bench, database, rows, findings);
  }

  /** Returns the Region's leader, which sends its writes to no replica. */
  static Node cutReplication(Cluster cluster, Region region) {
    Node first = region.awaitLeader();
    region.migrateFrom(region.followers().get(0));
    Node restarted =
        region.holders().stream().filter(node -> !node.equals(first)).findAny().orElseThrow();
    restarted.stop();
    cluster.revive();
    region.migrateFrom(first);

    region.moveLeaderTo(restarted);
    return restarted;
  }
}
