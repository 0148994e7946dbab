package io.weir.testbed.scenario.pipe;

import io.weir.testbed.client.Consumer;
import io.weir.testbed.scenario.Bench;
import java.time.Duration;

/** What the scenarios of snapshot topics share. */
public final class Snapshots {
  private Snapshots() {}

  /** Polls and commits until the consumer's snapshots have ended. Returns whether they did. */
  public static boolean readToEnd(Bench bench, Consumer consumer) {
    return bench.await(
        () -> {
          bench.accept(consumer, consumer.poll(Duration.ofSeconds(1)));
          return consumer.snapshotsEnded();
        });
  }
}
