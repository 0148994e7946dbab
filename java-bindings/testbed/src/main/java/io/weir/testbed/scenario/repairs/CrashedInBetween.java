package io.weir.testbed.scenario.repairs;

import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;

/** Entries that have lost their times in a crash lie between entries that have theirs. */
public record CrashedInBetween(boolean ofSender) implements Scenario {
  private static final int ROWS = 10;

  @Override
  public String work() {
    return "2 DataNodes, unpolled; the "
        + (ofSender ? "leader crashes with rows that only it has" : "follower crashes")
        + ", amid writes; the follower then leads";
  }

  @Override
  public Setup setup() {
    return Pair.SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = Pair.of(bench);
    bench.write(pair.device(), 1, Long.BYTES);
    bench.drain(pair.consumer());
    bench.writeEntries(pair.device(), ROWS, Long.BYTES);
    pair.region().awaitReplicated();
    // A stop finishes the WAL's file, so the entries so far keep their times.
    pair.follower().stop();
    if (ofSender) {
      crash(bench, pair, pair.leader());
    }
    bench.cluster().revive();
    pair.region().moveLeaderTo(pair.leader());
    if (!ofSender) {
      crash(bench, pair, pair.follower());
    }
    pair.writeUnread(bench, ROWS);
    bench.cluster().revive();
    pair.region().awaitReplicated();
    pair.region().moveLeaderTo(pair.follower());

    bench.awaitReconnection(pair.consumer());
    bench.drain(pair.consumer());
    findings.expectAllRows(bench.ledger());
    findings.expect("rows out of order", bench.ledger().outOfOrder(), 0);
  }

  private void crash(Bench bench, Pair pair, Node node) {
    pair.writeUnread(bench, ROWS);
    if (!ofSender) {
      pair.region().awaitReplicated();
    }
    Wait.sleep(NamelessEntries.ON_DISK);
    node.kill();
  }
}
