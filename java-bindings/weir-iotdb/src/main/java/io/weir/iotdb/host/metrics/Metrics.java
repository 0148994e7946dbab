package io.weir.iotdb.host.metrics;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.ops.report.StatusReport;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Part;
import io.weir.iotdb.weave.Weave;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Publishes Weir's figures through IoTDB's metric service. It changes no class. */
public final class Metrics implements Part {
  private static final long PERIOD_MS = 2000;

  /** A DataNode loads it once its metric service runs. */
  private static final String BINDER = "org.apache.iotdb.db.service.metrics.DataNodeMetricsHelper";

  private final AgentOptions options;
  private final Supplier<HostReport> host;
  private final Supplier<Set<String>> loadedClasses;
  private boolean hostHasStarted;

  public Metrics(
      AgentOptions options, Supplier<HostReport> host, Supplier<Set<String>> loadedClasses) {
    this.options = options;
    this.host = host;
    this.loadedClasses = loadedClasses;
  }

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
                this::update));
  }

  private void update() {
    // Until then the host may be starting, and its classes must be left alone.
    hostHasStarted = hostHasStarted || Groups.everOpened() || loadedClasses.get().contains(BINDER);
    if (hostHasStarted) {
      HostMetrics.updateHost(
          () -> StatusReport.of(Groups.all(), Filter.ALL).on(host.get(), options));
    }
  }
}
