package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Has the nodes close their files in turn, so that there are enough for compaction to merge. */
final class Flusher implements AutoCloseable {
  private static final Duration EVERY = Duration.ofSeconds(2);

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Cluster cluster;
  private int turn;

  Flusher(Cluster cluster, BooleanSupplier wanted) {
    this.cluster = cluster;
    var unused =
        timer.scheduleWithFixedDelay(
            () -> {
              if (wanted.getAsBoolean()) {
                flushNext();
              }
            },
            EVERY.toMillis(),
            EVERY.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  private void flushNext() {
    try {
      List<Node> nodes = cluster.answering();
      if (!nodes.isEmpty()) {
        nodes.get(turn++ % nodes.size()).flush();
      }
    } catch (IllegalStateException struck) {
      // A fault has caught that node. Its turn comes again.
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
