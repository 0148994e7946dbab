package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Writer;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** The only copies left of some unread rows are in WAL files that a crash has left open. */
public record FollowersCrash() implements Scenario {
  @Override
  public String work() {
    return "20 rows unread; both followers crash and return; the leader dies";
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    String device = bench.region("a");
    Region region = Region.of(bench.cluster(), device);
    Consumer consumer =
        bench.consumer(bench.settings("reader").attentive(), bench.topic(Mode.CONSENSUS));
    Commits.knownToFollowers(bench, consumer, device, 300);
    bench.writeEntries(device, 20, Long.BYTES);
    Wait.sleep(Bench.QUIET);

    Node leader = region.awaitLeader();
    region.followers().forEach(Node::kill);
    bench.cluster().revive();
    leader.kill();
    region.awaitLeader();
    bench.reconnect();
    findings.expect(
        "rows that IoTDB holds",
        Writer.readBack(bench.sql(), device).size(),
        bench.ledger().written());
    bench.awaitReconnection(consumer);
    bench.writeEntries(device, 5, Long.BYTES);
    bench.drainFully(consumer);
    findings.expectAllRows(bench.ledger());
    findings.expectAtMost("rows repeated", bench.ledger().repeated(), 1);
  }
}
