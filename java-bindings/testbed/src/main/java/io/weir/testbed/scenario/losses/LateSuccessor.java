package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** A migrated replica lacks the backlog, and takes over only later, from a leader that has died. */
public record LateSuccessor(int backlog, boolean restarts) implements Scenario {
  private static final int COMMITTED = 10;

  @Override
  public String work() {
    return "Migrate the follower with "
        + backlog
        + " rows unread; the leader dies"
        + (restarts ? " while it restarts" : "");
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED.with(Setups.REPLICAS, 2);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Region region = Region.of(bench.cluster(), device);
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    Commits.oneByOne(bench, consumer, device, COMMITTED);
    bench.writeEntries(device, backlog, Long.BYTES);
    Node leader = region.awaitLeader();
    region.migrateFrom(region.followers().get(0));
    Wait.sleep(Commits.TOLD_AGAIN);
    Node successor = region.followers().get(0);
    if (restarts) {
      successor.stop();
    }
    leader.kill();
    if (restarts) {
      bench.cluster().restart(successor, bench.cluster().side());
    }
    region.awaitLeader();
    bench.reconnect();
    bench.writeEntries(device, 5, Long.BYTES);
    bench.awaitReconnection(consumer);
    bench.drainFully(consumer);
    findings.expectAllRows(bench.ledger());
    // The committed rows share a file with the backlog.
    findings.expectAtMost("rows repeated", bench.ledger().repeated(), backlog == 0 ? 0 : COMMITTED);
    new Alarms(bench).expectNone(findings);
  }
}
