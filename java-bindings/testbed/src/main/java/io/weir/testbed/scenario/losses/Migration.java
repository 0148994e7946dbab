package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;
import java.util.Set;

/** A Region's only replica moves to another node, and its WAL does not move with it. */
public record Migration(int backlog) implements Scenario {
  @Override
  public String work() {
    return "2 DataNodes, 1 replica; migrate a Region with " + backlog + " rows unread";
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
    bench.writeEntries(device, backlog, Long.BYTES);
    region.migrateFrom(region.awaitLeader());
    List<Row> later = bench.writeEntries(device, 20, Long.BYTES);
    bench.drain(consumer);

    Set<Row> missing = bench.ledger().missingRows();
    long laterMissing = later.stream().filter(missing::contains).count();
    findings.expect("later rows that never came", laterMissing, 0);
    new Alarms(bench).expectLost(missing.size() - laterMissing, findings);
    findings.note("rows repeated", bench.ledger().repeated());
  }
}
