package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Style;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Mode;
import io.weir.testbed.scenario.Scenario;
import io.weir.testbed.scenario.backfill.Operator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** A follower's stop cuts a peer's write short. It comes again, whole and under the same name. */
public record CutOnFollower(Mode mode, Then then) implements Scenario {
  private static final Load.Shape SHAPE = new Load.Shape(4, 1);

  /** What happens after the follower has delivered its part, and before the write comes again. */
  public enum Then {
    NOTHING(""),
    REPLAY("; a replay runs meanwhile"),
    PEER_LEADS("; the peer leads next");

    private final String words;

    Then(String words) {
      this.words = words;
    }
  }

  @Override
  public String work() {
    return "2 DataNodes; the follower stops amid an insertTablets, and leads before that comes again"
        + then.words;
  }

  @Override
  public Setup setup() {
    return Pair.PIPE_SETUP.with("wal_mode", "SYNC");
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = Pair.caughtUp(bench, mode);
    Load tablets = bench.load(Style.TABLETS, pair.region().database(), SHAPE);
    tablets.through(pair.leader()).write(1);
    bench.drain(pair.consumer());
    pair.region().awaitReplicated();
    // The progress reaches the follower meanwhile.
    Wait.sleep(Bench.QUIET.multipliedBy(2));
    stopAmid(bench, pair.follower(), () -> tablets.write(1));

    Hold resent = Hold.at(bench, pair.follower(), Delay.ENTRIES_ARRIVE);
    bench.cluster().revive();
    Pair.seedThrough(pair.follower(), pair.device());
    pair.leader().stop();
    pair.region().awaitLeader(pair.follower()::equals);
    // With no peer to tell its time to, a node passes on its peer's rows only after a write.
    pair.write(bench, 1);
    bench.drainUntil(pair.consumer(), 3);
    findings.expect("rows owed while it leads alone", bench.ledger().missing(), 3);

    // The progress is stored meanwhile.
    Wait.sleep(Bench.QUIET.multipliedBy(2));
    Node next = then == Then.PEER_LEADS ? pair.leader() : pair.follower();
    if (then != Then.NOTHING) {
      bench.cluster().revive();
      pair.region().moveLeaderTo(next);
    }
    if (then == Then.REPLAY) {
      replay(bench, pair, findings);
    }
    resent.lift();
    bench.cluster().revive();
    pair.region().awaitReplicated();
    pair.region().moveLeaderTo(next);
    bench.drain(pair.consumer());
    findings.expect(
        "rows that a replica lacks",
        Replicas.settled(bench.cluster(), pair.region().database(), bench.patience())
            .lacking(tablets.acknowledged())
            .size(),
        0);
    findings.expectAllRows(bench.ledger());
    findings.expect(
        "its new leader is caught up",
        bench.cluster().side() == Side.WEIR
            && readUntil(bench, pair, () -> isCaughtUp(next, pair.topic())),
        true);
  }

  private static void replay(Bench bench, Pair pair, Findings findings) {
    Operator operator = new Operator(bench);
    Node leader = pair.follower();
    findings.expect(
        "the replay ends first",
        operator.hasWeir()
            && operator.replay(leader, pair.topic(), "beginning").exitCode() == 0
            && readUntil(bench, pair, () -> leader.log().contains("has ended its backfill")),
        true);
  }

  /** Repeated rows count as lag, too. */
  private static boolean readUntil(Bench bench, Pair pair, BooleanSupplier done) {
    return bench.await(
        () -> {
          bench.accept(pair.consumer(), pair.consumer().poll(Bench.QUIET));
          return done.getAsBoolean();
        });
  }

  private static boolean isCaughtUp(Node node, String topic) {
    return Status.of(node).queues(topic).stream()
        .map(Status.Queue::lag)
        .toList()
        .equals(List.of(0L));
  }

  /** The node closes its WAL after the write's first tablet. */
  private static void stopAmid(Bench bench, Node node, Runnable write) {
    Hold accepted = Hold.at(bench, node, Delay.ENTRIES_ACCEPTED);
    Hold tablet = Hold.at(bench, node, Delay.TABLET_STORED);
    Hold closing = Hold.at(bench, node, Delay.WAL_CLOSING);
    Hold closed = Hold.at(bench, node, Delay.WAL_CLOSED);
    write.run();
    accepted.awaitReached();
    CompletableFuture<Void> stopped = node.beginStop();
    closing.awaitReached();
    accepted.lift();
    tablet.awaitReached();
    closing.lift();
    closed.awaitReached();
    tablet.lift();
    // It answers its peer meanwhile.
    Wait.sleep(Bench.QUIET);
    closed.lift();
    stopped.join();
  }
}
