package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Delivery;
import io.weir.testbed.client.Load;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.util.List;

/** A new leader sends a load again, and then entries that have lost their times in its crash. */
public record CrashedBeforeLoad() implements Scenario {
  private static final int ROWS = 10;

  @Override
  public String work() {
    return "2 DataNodes; the follower crashes amid writes; only a later load is committed; the follower leads";
  }

  @Override
  public Setup setup() {
    return Pair.SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = Pair.caughtUp(bench);
    Load files = bench.load(Style.RECORDS, pair.region().database(), new Load.Shape(1, 1));
    // A stop finishes the WAL's file. With no named entry before them, the rows come by backfill.
    pair.follower().stop();
    bench.cluster().revive();
    pair.region().moveLeaderTo(pair.leader());
    pair.writeUnread(bench, ROWS);
    pair.region().awaitReplicated();
    Wait.sleep(NamelessEntries.ON_DISK);
    pair.follower().kill();
    pair.writeUnread(bench, ROWS);
    bench.cluster().revive();
    pair.region().moveLeaderTo(pair.leader());
    pair.region().awaitReplicated();
    Wait.retrying(
        () -> {
          files.loadFile(pair.leader(), ROWS);
          return files;
        });
    List<Delivery> loaded =
        bench.readAll(pair.consumer()).stream().filter(one -> !one.isFromWal()).toList();
    findings.expect("rows that are committed first", Delivery.rowCount(loaded), ROWS);
    bench.accept(pair.consumer(), loaded);
    // The progress reaches the follower meanwhile.
    Wait.sleep(Bench.QUIET.multipliedBy(2));

    pair.region().moveLeaderTo(pair.follower());
    // Its queue makes all events before the first is taken.
    Wait.sleep(Bench.QUIET.multipliedBy(2));
    bench.awaitReconnection(pair.consumer());
    bench.drain(pair.consumer());
    findings.expectAllRows(bench.ledger());
    findings.expect("rows out of order", bench.ledger().outOfOrder(), 0);
  }
}
