package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Delay;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Hold;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;

/**
 * A replica applies a peer's later write first, and leads before the earlier one arrives.
 *
 * @param firstOfSender whether the replica's WAL has no entry of that peer before those two
 */
public record OvertakenBatch(boolean senderAway, boolean firstOfSender) implements Scenario {
  static final Duration OVERTAKEN = Duration.ofSeconds(12);

  @Override
  public String work() {
    return "2 DataNodes; %s is overtaken, and the lead moves"
            .formatted(firstOfSender ? "a node's first replicated write" : "a replicated write")
        + (senderAway ? "; its sender is down until the rest is committed" : "");
  }

  @Override
  public Setup setup() {
    return Pair.SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = firstOfSender ? Pair.caughtUp(bench).swapped() : Pair.caughtUp(bench);
    Hold first = Hold.at(bench, pair.follower(), Delay.ENTRIES_ARRIVE);
    bench.write(pair.device(), 5, Long.BYTES);
    first.awaitReached();
    Delay.ENTRIES_ARRIVE.letOthersPass(pair.follower().folder());
    Row later = bench.write(pair.device(), 1, Long.BYTES).get(0);
    // The replica gives up waiting for the earlier batch after 10 s.
    Wait.sleep(OVERTAKEN);
    if (senderAway) {
      pair.leader().stop();
      pair.region().awaitLeader(pair.follower()::equals);
      bench.awaitReconnection(pair.consumer());
      bench.drainUntil(pair.consumer(), 5);
      findings.expect(
          "the later row waits for the sender",
          bench.ledger().missingRows().contains(later),
          false);
      Wait.sleep(Bench.QUIET);
      first.lift();
      bench.cluster().revive();
    } else {
      pair.region().moveLeaderTo(pair.follower());
      bench.accept(pair.consumer(), pair.consumer().poll(Bench.QUIET.multipliedBy(2)));
      first.lift();
    }
    bench.drain(pair.consumer());
    findings.expectAllRows(bench.ledger());
    findings.expectAtMost("rows out of order", bench.ledger().outOfOrder(), senderAway ? 5 : 0);
    if (firstOfSender) {
      // One backfill may repeat the later row and the first.
      findings.expectAtMost("rows repeated", bench.ledger().repeated(), 2);
    }
  }
}
