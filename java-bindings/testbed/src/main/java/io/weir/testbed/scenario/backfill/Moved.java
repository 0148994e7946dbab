package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Membership;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** A Region's only replica moves to another node, and its WAL does not move with it. */
public record Moved(Style style, How how) implements Scenario {
  /** The ways to move. */
  public enum How {
    MIGRATED("migrate its Region"),
    THERE_AND_BACK("migrate its Region there and back"),
    AFTER_A_CRASH("kill -9, and then migrate its Region"),
    NODE_REMOVED("remove its node");

    private final String words;

    How(String words) {
      this.words = words;
    }
  }

  private static final int CALLS = 10;
  private static final Load.Shape SHAPE = new Load.Shape(4, 5);

  @Override
  public String work() {
    return "1 replica, 200 rows read and 200 unread; %s (%s)".formatted(how.words, style.words());
  }

  @Override
  public Setup setup() {
    return Setups.DURABLE
        .withDataNodes(2)
        .with(Setups.REPLICAS, 1)
        .with("schema_replication_factor", 1);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String database = style.isTableModel() ? bench.tableDatabase("a") : bench.database("a");
    Load load = bench.load(style, database, SHAPE);
    Region region = Region.of(bench.cluster(), database + ".d");
    Reader reader =
        style.isTableModel()
            ? Reader.ofTables(bench, bench.tableTopic("all", Mode.CONSENSUS, database))
            : Reader.of(bench, bench.topic(Mode.CONSENSUS));
    load.write(CALLS);
    reader.drain();
    long committed = bench.ledger().written();
    load.write(CALLS);
    Node first = region.awaitLeader();
    if (how == How.AFTER_A_CRASH) {
      first.kill();
      bench.cluster().revive();
    }
    if (how == How.NODE_REMOVED) {
      new Membership(bench.cluster()).replace(first);
    } else {
      region.migrateFrom(first);
    }
    bench.reconnect();
    load.through(bench.cluster().answering().get(0));
    if (how == How.THERE_AND_BACK) {
      load.write(CALLS);
      region.migrateFrom(region.awaitLeader());
    }
    load.write(1);
    reader.drainFully();
    // The committed rows share a file with the others.
    reader.expectAll(committed, findings);
  }
}
