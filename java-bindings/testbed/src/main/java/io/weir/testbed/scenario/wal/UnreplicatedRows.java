package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;

/**
 * IoTDB {@linkplain ReplicaAfterMigrations fails to replicate} a node's writes to a new replica,
 * which then leads for a while.
 */
public record UnreplicatedRows(Mode mode) implements Scenario {
  @Override
  public String work() {
    return "A new replica leads without its peer's writes; the lead returns";
  }

  @Override
  public Setup setup() {
    return ReplicaAfterMigrations.SETUP.with(
        "pipe_heartbeat_interval_seconds_for_collecting_pipe_meta", 2);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = bench.database("a");
    Load records = bench.load(Style.RECORDS, database, new Load.Shape(4, 2));
    Consumer consumer = bench.consumer(bench.settings("reader").attentive(), bench.topic(mode));
    records.write(1);
    bench.drain(consumer);
    Region region = new Region(bench.cluster(), database);
    Node sender = ReplicaAfterMigrations.cutReplication(bench.cluster(), region);
    bench.awaitReconnection(consumer);
    records.through(sender).write(10);

    region.moveLeaderTo(region.followers().get(0));
    // The old leader drops its pipe meanwhile.
    Wait.sleep(Bench.QUIET);
    records.through(region.awaitLeader()).write(1);
    bench.awaitReconnection(consumer);
    findings.expectAtLeast("rows owed while it leads", bench.ledger().missing(), 80);
    // The ConfigNode collects the progress meanwhile.
    Wait.sleep(Bench.QUIET.multipliedBy(2));

    region.moveLeaderTo(sender);
    // With no peer to tell its time to, a node passes on its peer's rows only after a write.
    records.through(sender).write(1);
    bench.drain(consumer);
    findings.expectAllRows(bench.ledger());
  }
}
