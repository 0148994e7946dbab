package io.weir.testbed.scenario.backfill;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.nio.file.Path;
import java.util.List;

/** The file that was open at a crash names no writers, and IoTDB keeps all from there on. */
public record FreedAfterCrash(int nodes) implements Scenario {
  /** Too few for their WAL file to be finished before the crash. */
  private static final int COMMITTED = 3;

  @Override
  public String work() {
    return "kill -9 of %s with all committed; then twice the WAL's retention is written and read"
        .formatted(nodes == 1 ? "the node" : "a follower");
  }

  @Override
  public Setup setup() {
    // With a sweep each second, stock would free the whole WAL while it starts.
    return Setups.withShortRetention(Setups.DURABLE.withDataNodes(nodes))
        .with("delete_wal_files_period_in_ms", 20_000);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Region region = Region.of(bench.cluster(), device);
    Reader reader = Reader.of(bench, bench.topic(Mode.CONSENSUS));
    Node crashed = nodes == 1 ? region.awaitLeader() : region.followers().get(0);
    bench.writeEntries(device, COMMITTED, Long.BYTES);
    reader.drain();
    Wait.sleep(Loaded.STORED);
    crashed.kill();
    List<Path> before = crashed.walFiles(region.database());
    long lastBefore = Node.walVersion(before.get(before.size() - 1));
    bench.cluster().revive();
    bench.reconnect();
    for (int step = 0; step < 16; step++) {
      bench.writeEntries(device, 10, 100 * Bench.KIB);
      reader.drain();
    }
    findings.expect(
        "the files up to the crash are freed",
        bench.await(
            () -> {
              bench.flush();
              return Node.walVersion(crashed.walFiles(region.database()).get(0)) > lastBefore;
            }),
        true);
    long repeated = bench.ledger().repeated();
    Wait.sleep(Loaded.STORED);
    if (nodes == 1) {
      crashed.stop();
      bench.restart(bench.cluster().side());
    } else {
      region.moveLeaderTo(crashed);
      bench.reconnect();
    }
    bench.write(device, 1, Long.BYTES);
    reader.drainFully();
    findings.note("rows repeated by the crash", repeated);
    reader.expectAll(COMMITTED, findings);
  }
}
