package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A node that gets a Region back would number its entries as it did the first time. */
public record ReturningReplica(Mode mode) implements Scenario {
  private static final Duration PIPE_HEARTBEAT = Duration.ofSeconds(2);

  @Override
  public String work() {
    return "A Region migrates away and back; its node takes 20 rows and restarts (%s)"
        .formatted(mode.kind());
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED
        .with(Setups.REPLICAS, 2)
        .with(
            "pipe_heartbeat_interval_seconds_for_collecting_pipe_meta", PIPE_HEARTBEAT.toSeconds());
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Region region = Region.of(bench.cluster(), device);
    String topic = bench.topic(mode);
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), topic);
    Node first = region.awaitLeader();
    List<Row> rows = new ArrayList<>(bench.writeEntries(device, 60, Long.BYTES));
    bench.flush();
    bench.drainFully(consumer);
    Wait.sleep(PIPE_HEARTBEAT.multipliedBy(2));

    region.migrateFrom(first);
    region.migrateFrom(region.followers().get(0));
    region.moveLeaderTo(first);
    if (bench.cluster().side() == Side.WEIR) {
      findings.expect("status --check after the return", new Alarms(bench).verdict(), Alarms.OK);
    }
    rows.addAll(bench.writeEntries(device, 20, Long.BYTES));
    region.awaitReplicated();
    bench.flush();
    first.stop();
    bench.cluster().revive();
    bench.reconnect();
    bench.awaitReconnection(consumer);
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
    new Alarms(bench).expectNone(findings);
    Replicas replicas = Replicas.settled(bench.cluster(), region.database(), bench.patience());
    findings.expect("rows that a replica lacks", replicas.lacking(rows).size(), 0);
  }
}
