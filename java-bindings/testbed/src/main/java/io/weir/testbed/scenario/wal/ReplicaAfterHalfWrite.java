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
import java.util.List;

/**
 * Shows a fault of IoTDB's replication, with no topic at all. A write that fails halfway shares its
 * number with the next one, and a follower that catches up from the WAL cannot tell them apart.
 */
public record ReplicaAfterHalfWrite() implements Scenario {
  private static final Load.Shape SHAPE = new Load.Shape(4, 2);

  @Override
  public String work() {
    return "No topic; the follower is away; insertTablets fails halfway; insertRecords";
  }

  @Override
  public Setup setup() {
    return WholeReplicas.TWO_NODES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Cluster cluster = bench.cluster();
    String database = bench.database("a");
    Load tablets = bench.load(Style.TABLETS, database, SHAPE);
    Load records = bench.load(Style.RECORDS, database, SHAPE);
    for (Node node : cluster.dataNodes()) {
      tablets.through(node).write(1);
      records.through(node).write(1);
    }
    Region region = new Region(cluster, database);
    Node leader = region.awaitLeader();
    // The loads' times are long past, so each of these devices refuses its tablet.
    tablets.devices().stream()
        .skip(1)
        .forEach(device -> bench.sql().execute("set ttl to %s 600000".formatted(device)));
    region.followers().get(0).stop();

    int before = records.acknowledged().size();
    records.through(leader).write(5);
    findings.expect("insertTablets is accepted", isAccepted(tablets.through(leader)), false);
    records.write(5);
    leader.stop();
    cluster.revive();

    List<Row> rows = records.acknowledged();
    findings.expect("rows acknowledged meanwhile", rows.size() - before, 80);
    ReplicaLoss.count(bench, database, rows, findings);
  }

  private static boolean isAccepted(Load load) {
    try {
      load.write(1);
      return true;
    } catch (IllegalStateException refused) {
      return false;
    }
  }
}
