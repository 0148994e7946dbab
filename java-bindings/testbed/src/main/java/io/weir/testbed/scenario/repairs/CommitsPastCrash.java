package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Entries that a crash has left without their writer's name on one replica still have it on the
 * other. There, a commit of that writer's later entries would cover them.
 */
public record CommitsPastCrash(boolean ofWriter) implements Scenario {
  private static final int ROWS = 3;
  private static final Duration RECONNECTION = Duration.ofMinutes(1);

  @Override
  public String work() {
    return "2 DataNodes; the "
        + (ofWriter ? "leader" : "follower")
        + " crashes, returns and leads; only later rows are committed; the other node leads";
  }

  @Override
  public Setup setup() {
    return Pair.SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = Pair.caughtUp(bench);
    Node crashed = ofWriter ? pair.leader() : pair.follower();
    Node other = ofWriter ? pair.follower() : pair.leader();
    // A follower with no named entry before its crash would turn to backfill.
    CrashAfterCommits.commitFinishedFile(bench, crashed, pair.device(), pair.consumer());
    // So little that Weir does not finish the WAL's file before the crash.
    bench.write(pair.device(), ROWS, Long.BYTES);
    pair.region().awaitReplicated();
    Wait.sleep(NamelessEntries.ON_DISK);
    crashed.kill();
    bench.cluster().revive();
    pair.region().moveLeaderTo(pair.leader());

    String later = pair.device() + "_later";
    bench.reconnect();
    bench.cluster().dataNodes().forEach(node -> Pair.seedThrough(node, later));
    bench.write(later, ROWS, Long.BYTES);
    pair.region().awaitReplicated();
    pair.region().moveLeaderTo(crashed);
    List<Delivery> held = commitOnly(later, bench, pair.consumer());
    findings.expect(
        "nameless rows left uncommitted",
        Delivery.rowCount(held.stream().filter(one -> !one.isFromWal()).toList()),
        ROWS);
    // The other replica hears of the progress meanwhile.
    Wait.sleep(Bench.QUIET.multipliedBy(3));

    pair.region().moveLeaderTo(other);
    bench.drain(pair.consumer());
    findings.expectAllRows(bench.ledger());
  }

  /** Returns the messages with other devices' rows. */
  private static List<Delivery> commitOnly(String device, Bench bench, Consumer consumer) {
    List<Delivery> held = new ArrayList<>();
    Wait.until(
        RECONNECTION,
        () -> {
          for (Delivery one : Wait.retrying(() -> consumer.poll(Bench.QUIET))) {
            if (one.rows().stream().allMatch(row -> row.device().equals(device))) {
              bench.accept(consumer, List.of(one));
            } else {
              held.add(one);
            }
          }
          return bench.ledger().missing() <= Delivery.rowCount(held);
        });
    return held;
  }
}
