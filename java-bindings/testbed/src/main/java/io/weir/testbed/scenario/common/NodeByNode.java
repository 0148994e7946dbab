package io.weir.testbed.scenario.common;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Crowd;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Fleet;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.Setups;
import java.util.List;

/** The manual's way to take the agent out of a running cluster, and to put it in again. */
public record NodeByNode(Mode mode) implements Scenario {
  @Override
  public String work() {
    return "Take the agent out of 3 DataNodes one by one, and put it back";
  }

  @Override
  public Setup setup() {
    return Setups.THREE_NODES;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Fleet fleet = new Fleet(bench, "fleet", Setups.CLUSTER_REGIONS);
    new Crowd(bench, Crowd.numbered(2), bench.topic(mode));
    boolean servesWithoutAgent = mode.isServedWithoutAgent();
    fleet.writeRound();
    awaitRows(bench);
    long mostBehind = 0;
    for (Side side : List.of(Side.STOCK, bench.cluster().side())) {
      for (Node node : bench.cluster().dataNodes()) {
        node.stop();
        restart(bench.cluster(), node, side);
        bench.reconnect();
        fleet.writeRound();
        if (servesWithoutAgent) {
          awaitRows(bench);
          mostBehind = Math.max(mostBehind, bench.ledger().missing());
        }
      }
    }
    awaitRows(bench);
    if (servesWithoutAgent) {
      findings.expect("most rows missing after a step", mostBehind, 0);
    }
    findings.expectAllRows(bench.ledger());
    findings.expect("entries counted as lost", lostEntries(bench), 0);
    fleet.writeRound();
    awaitRows(bench);
    findings.expect("rows missing of a later round", bench.ledger().missing(), 0);
    findings.note("rows repeated", bench.ledger().repeated());
  }

  /** Without the agent a node is as released, and so may have subscription switched off. */
  private static void restart(Cluster cluster, Node node, Side side) {
    if (side == cluster.side()) {
      cluster.restart(node, side);
    } else if (!cluster.tryRestart(node, List.of())) {
      throw new IllegalStateException(node + " did not start without the agent");
    }
  }

  private static long lostEntries(Bench bench) {
    return bench.cluster().dataNodes().stream()
        .filter(node -> bench.cluster().side() == Side.WEIR)
        .flatMap(node -> Status.of(node).group(bench.group()).stream())
        .mapToLong(Status.Group::lost)
        .sum();
  }

  /** A pipe has a replicated write only once its leader has flushed, after the write came. */
  private static void awaitRows(Bench bench) {
    bench.await(
        () -> {
          bench.flush();
          return Wait.until(Bench.QUIET, () -> bench.ledger().missing() == 0);
        });
    bench.awaitRows();
  }
}
