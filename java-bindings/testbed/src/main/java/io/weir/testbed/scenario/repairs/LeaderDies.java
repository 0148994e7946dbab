package io.weir.testbed.scenario.repairs;

import io.weir.testbed.client.Delivery;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.launcher.Tally;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import io.weir.testbed.scenario.Scenario;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The survivor must go on from the last commit, and neither wait for the dead nor hound it. */
public record LeaderDies() implements Scenario {
  /** Weir tells the followers within a second. */
  private static final Duration TOLD = Duration.ofSeconds(4);

  /** Weir makes two. */
  private static final int MOST_CALLS_PER_SECOND = 10;

  @Override
  public String work() {
    return "2 DataNodes; two commits in a row, a lull, and the leader dies";
  }

  @Override
  public Setup setup() {
    return Pair.SETUP;
  }

  @Override
  public void run(Bench bench, Findings findings) {
    Pair pair = Pair.of(bench);
    // The host tells the follower of the first commit, and then of none for 5 s.
    List<List<Delivery>> responses = new ArrayList<>();
    for (int response = 0; response < 2; response++) {
      bench.write(pair.device(), 10, Long.BYTES);
      responses.add(bench.read(pair.consumer()));
    }
    pair.region().awaitReplicated();
    responses.forEach(response -> bench.accept(pair.consumer(), response));
    Wait.sleep(TOLD);

    long start = System.nanoTime();
    long calls =
        Tally.IDLE_CALLS.during(
            pair.follower().folder(),
            () -> LateWriters.during(bench, pair.follower(), pair::killLeader));
    findings.expectAtMost(
        "calls to the dead node a second",
        calls / Wait.since(start).toSeconds(),
        MOST_CALLS_PER_SECOND);
    pair.write(bench, 5);
    bench.drain(pair.consumer());
    findings.expectEachRowOnce(bench.ledger());
  }
}
