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

/** The queue that could have seen retention overtake it is gone before it reads on. */
public record RetentionAndRestart() implements Scenario {
  private static final int ENTRY_BYTES = 20_000;
  private static final int ENTRIES_PER_FILE = Bench.MIB / ENTRY_BYTES + 1;

  @Override
  public String work() {
    return "Retention overtakes a backlog, and the nodes restart";
  }

  @Override
  public Setup setup() {
    return Setups.withShortRetention(Setups.DURABLE.withDataNodes(2))
        .with("schema_replication_factor", 1);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Region region = Region.of(bench.cluster(), device);
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    Node leader = region.awaitLeader();
    Commits.oneByOne(bench, consumer, device, 100);
    bench.writeEntries(device, 600, ENTRY_BYTES);
    region.awaitReplicated();
    bench.flush();
    Wait.sleep(Setups.WAL_SWEEP.multipliedBy(3));
    bench.cluster().dataNodes().forEach(Node::stop);
    // One node, since each that comes to lead counts what it lacks.
    bench.cluster().restart(leader, bench.cluster().side());
    region.awaitLeader();
    bench.awaitReconnection(consumer);
    bench.drain(consumer);
    // A file that goes just after the queue has read it is counted too.
    long gone = bench.ledger().missing();
    new Alarms(bench).expectLost(gone, gone == 0 ? 0 : gone + ENTRIES_PER_FILE, findings);
  }
}
