package io.weir.testbed.scenario.keeper;

import io.weir.testbed.cluster.Membership;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.concurrent.CompletableFuture;

/** A client leaves a node as soon as its removal begins, and the node then times it out. */
public record RemovedNode() implements Scenario {
  @Override
  public String work() {
    return "One of three nodes is removed while a healthy consumer polls";
  }

  @Override
  public Setup setup() {
    return Setups.REPLICATED.with(Setups.REPLICAS, 2).with("schema_replication_factor", 2);
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Feeds feeds = new Feeds(bench);
    Reader unused = new Reader(feeds);
    Node node = bench.cluster().dataNodes().get(2);
    CompletableFuture<Void> removal =
        CompletableFuture.runAsync(() -> new Membership(bench.cluster()).remove(node));
    boolean missed = false;
    while (!removal.isDone()) {
      missed |= !feeds.each(Feed::consumers).equals(Reader.LISTED);
      Wait.sleep(Bench.QUIET);
    }
    removal.join();
    findings.expect("seen unsubscribed", missed, false);
    feeds.write();
    bench.awaitRows();
    findings.expectAllRows(bench.ledger());
    findings.note("rows repeated", bench.ledger().repeated());
  }
}
