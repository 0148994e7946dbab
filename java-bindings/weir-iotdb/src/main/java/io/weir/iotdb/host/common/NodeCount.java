package io.weir.iotdb.host.common;

import io.weir.iotdb.support.Chore;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Follows whether the cluster has other DataNodes, from when that is first asked. */
final class NodeCount {
  private static final long FIRST_MS = 200;
  private static final long AGAIN_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final AtomicBoolean started = new AtomicBoolean();
  private volatile boolean alone;

  /** Used by the chore's thread alone. */
  private long dueNanos = System.nanoTime();

  boolean isAlone() {
    if (!started.get() && started.compareAndSet(false, true)) {
      Chore.start(
          "weir-nodes",
          FIRST_MS,
          "cannot count the DataNodes; until that works again, empty polls do not wait",
          this::count);
    }
    return alone;
  }

  private void count() throws IOException {
    if (System.nanoTime() - dueNanos >= 0) {
      int nodes = 0;
      try {
        nodes = ConfigNode.ask(client -> client.showDataNodes()).getDataNodesInfoListSize();
        dueNanos = System.nanoTime() + AGAIN_NANOS;
      } finally {
        alone = nodes == 1;
      }
    }
  }
}
