package io.weir.testbed.scenario.losses;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.cluster.Region;
import io.weir.testbed.cluster.Wait;
import io.weir.testbed.scenario.Bench;
import java.time.Duration;

/** Ways to leave a consensus topic with progress that IoTDB has recorded. */
final class Commits {
  /** A leader tells its followers of a commit unless it has done so in the last 5 s. */
  private static final Duration BROADCAST = Duration.ofSeconds(6);

  /** With Weir, a leader tells its followers the progress every 10 s, commit or not. */
  static final Duration TOLD_AGAIN = Duration.ofSeconds(12);

  private Commits() {}

  /** The host stores progress at every hundredth commit. */
  static void oneByOne(Bench bench, Consumer consumer, String device, int rows) {
    for (int row = 0; row < rows && bench.ledger().missing() == 0; row++) {
      bench.write(device, 1, Long.BYTES);
      bench.drain(consumer);
    }
  }

  /** Commits that many rows and one more, by which the other replicas hear of them all. */
  static void knownToFollowers(Bench bench, Consumer consumer, String device, int rows) {
    bench.writeEntries(device, rows, Long.BYTES);
    bench.drain(consumer);
    Region.of(bench.cluster(), device).awaitReplicated();
    Wait.sleep(BROADCAST);
    oneByOne(bench, consumer, device, 1);
    Wait.sleep(Bench.QUIET);
  }
}
