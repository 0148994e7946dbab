package io.weir.testbed.scenario.backfill;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;

/** A backfill on three replicas outlives its leaders, and is not done twice once it is over. */
public record Interrupted() implements Scenario {
  @Override
  public String work() {
    return "3 replicas; a backfill's leader changes, and the next is killed; then another change";
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    new Operator(bench).startFromBeginning();
    String database = bench.database("a");
    Load load = bench.load(Style.TABLETS, database, new Load.Shape(10, 20, 2 * Bench.KIB));
    Region region = Region.of(bench.cluster(), database + ".d");
    load.write(100);
    load.loadFile(bench.node(), 20);
    region.awaitReplicated();
    long stored = bench.ledger().written();
    // A small frame keeps the first responses from having it all.
    Reader reader =
        new Reader(
            bench,
            bench.consumer(
                bench.settings("reader").attentive().frame(Bench.MIB),
                bench.topic(Mode.CONSENSUS)));
    reader.drainUntil(stored * 9 / 10);
    findings.expect(
        "status names the cause",
        new Operator(bench)
            .ofRegion(region.awaitLeader(), "backfill")
            .map(Object::toString)
            .orElse(null),
        "\"history\"");
    region.moveLeaderTo(region.followers().get(0));
    reader.drainUntil(stored * 8 / 10);
    Node second = region.awaitLeader();
    second.kill();
    region.awaitLeader(node -> !node.equals(second));
    load.through(bench.cluster().answering().get(0)).write(2);
    reader.drainFully();
    bench.cluster().revive();
    bench.reconnect();
    region.awaitReplicated();
    long repeated = bench.ledger().repeated();
    findings.expectAtLeast("rows repeated by the two new starts", repeated, 1);
    region.moveLeaderTo(
        region.followers().stream().filter(node -> !node.equals(second)).findAny().orElse(second));
    load.through(bench.cluster().answering().get(0)).write(2);
    reader.drainFully();
    reader.expectAll(repeated, findings);
  }
}
