package io.weir.testbed.scenario;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Setup;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Runs scenarios on one side, and keeps a cluster up for as long as their setup stays the same. */
public final class Runner implements AutoCloseable {
  private static final int LOG_LINES = 40;

  private final Side side;
  private final Duration patience;
  private Cluster cluster;
  private Bench used;

  public Runner(Side side, Duration patience) {
    this.side = side;
    this.patience = patience;
  }

  /** A scenario that throws has a broken promise among its findings. */
  public Findings run(Catalog.Entry entry) {
    Setup setup = entry.scenario().setup();
    if (cluster != null
        && cluster.setup().equals(setup)
        && !cluster.isStopped()
        && cluster.dataNode().isUp()) {
      long start = System.nanoTime();
      used.cleanUp();
      progress(side, "cleaned up", start);
    } else {
      close();
      long start = System.nanoTime();
      cluster = Cluster.start(setup, side);
      progress(side, "cluster started", start);
    }
    used = new Bench(cluster, patience);
    return run(entry, used);
  }

  /** Runs the scenario on a cluster that is up already. */
  public static Findings run(Catalog.Entry entry, Bench bench) {
    long start = System.nanoTime();
    Findings findings = new Findings();
    try {
      entry.scenario().run(bench, findings);
    } catch (RuntimeException e) {
      if (bench.cluster().isStopped()) {
        throw new IllegalStateException("interrupted", e);
      }
      e.printStackTrace();
      findings.expect("error", e.getClass().getSimpleName(), null);
    }
    progress(bench.cluster().side(), entry.name(), start);
    if (bench.cluster().side() == Side.WEIR) {
      for (Findings.Finding broken : findings.broken()) {
        System.out.printf(
            "        (!) %s: %s, not %s%n", broken.label(), broken.value(), broken.promise());
      }
    }
    return findings;
  }

  /** The end of the current DataNode's log. */
  public String logTail() {
    List<String> lines = cluster.dataNode().log().lines().toList();
    return String.join("\n", lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size()));
  }

  private static void progress(Side side, String what, long startNanos) {
    System.out.printf(
        Locale.ROOT,
        "  %-5s %-20s %5.1f s%n",
        side.label(),
        what,
        Wait.since(startNanos).toMillis() / 1000.0);
  }

  @Override
  public void close() {
    if (cluster != null) {
      // Killing the cluster first saves the consumers an orderly goodbye each.
      cluster.close();
      cluster = null;
    }
    if (used != null) {
      used.stop();
      used = null;
    }
  }
}
