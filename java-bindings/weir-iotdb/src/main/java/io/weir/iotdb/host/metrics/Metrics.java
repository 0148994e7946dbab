package io.weir.iotdb.host.metrics;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;
import java.util.Optional;

/** Publishes Weir's figures through IoTDB's metric service. It changes no class. */
public final class Metrics implements Part {
  private static final long PERIOD_MS = 2000;

  @Override
  public String name() {
    return "metrics";
  }

  @Override
  public Optional<String> unneeded(HostClasses host) {
    return Optional.empty();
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
                Metrics::update));
  }

  private static void update() {
    // Until then the host may be starting, and its classes must be left alone.
    if (Groups.everOpened()) {
      HostMetrics.updateHost(() -> StatusReport.of(Groups.all(), Filter.ALL));
    }
  }
}
