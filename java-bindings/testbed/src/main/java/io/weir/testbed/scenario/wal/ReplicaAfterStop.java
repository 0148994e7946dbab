package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Row;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Scenario;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Shows a fault of IoTDB's replication, with no topic at all. A follower that stops closes its WAL
 * while a peer's write still waits. That write fails, and is not sent again.
 */
public record ReplicaAfterStop() implements Scenario {

  @Override
  public String work() {
    return "No topic; the follower stops while it has yet to apply an insertTablets";
  }

  @Override
  public Setup setup() {
    return WholeReplicas.TWO_NODES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Cluster cluster = bench.cluster();
    String database = bench.database("a");
    Load tablets = bench.load(Style.TABLETS, database, new Load.Shape(4, 2));
    Region region = new Region(cluster, database);
    tablets.through(region.awaitLeader()).write(1);
    region.awaitReplicated();
    Node follower = region.followers().get(0);
    Hold write = Hold.at(bench, follower, Delay.ENTRIES_ACCEPTED);
    Hold stop = Hold.at(bench, follower, Delay.WAL_CLOSED);
    tablets.write(1);
    write.awaitReached();

    CompletableFuture<Void> stopped = follower.beginStop();
    stop.awaitReached();
    write.lift();
    // The follower answers its peer meanwhile.
    Wait.sleep(Bench.QUIET);
    stop.lift();
    stopped.join();
    cluster.revive();

    List<Row> rows = tablets.acknowledged();
    ReplicaLoss.count(bench, database, rows, findings);
  }
}
