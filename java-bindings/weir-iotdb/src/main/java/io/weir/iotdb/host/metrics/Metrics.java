package io.weir.iotdb.host.metrics;

import io.weir.iotdb.host.common.HostStart;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.NodeStatus;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;

/** Publishes Weir's figures through IoTDB's metric service. It changes no class. */
public final class Metrics extends Part {
  private static final long PERIOD_MS = 2000;

  private final NodeStatus status;
  private final HostStart start;

  /** Made once the host has started, since it loads classes of the host. */
  private HostMetrics metrics;

  public Metrics(NodeStatus status, HostStart start) {
    super("metrics");
    this.status = status;
    this.start = start;
  }

  @Override
  public void describe(Weave weave) {
    weave.uses(HostMetrics.class);
    weave.prepare(
        () ->
            Chore.start(
                "weir-metrics",
                PERIOD_MS,
                "its metrics are not kept up to date while this lasts. Subscriptions are not"
                    + " affected.",
                this::update));
  }

  private void update() {
    if (start.isOver()) {
      if (metrics == null) {
        metrics = new HostMetrics();
      }
      metrics.updateHost(() -> status.read(Filter.ALL));
    }
  }
}
