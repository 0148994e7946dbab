package io.weir.iotdb.host.metrics;

import io.weir.iotdb.ops.metrics.MetricTable;
import io.weir.iotdb.ops.report.StatusReport;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iotdb.commons.service.metric.MetricService;
import org.apache.iotdb.metrics.AbstractMetricManager;
import org.apache.iotdb.metrics.type.Counter;
import org.apache.iotdb.metrics.utils.MetricLevel;
import org.apache.iotdb.metrics.utils.MetricType;

/**
 * Copies the status into IoTDB's metric service. Values are pushed, so a scrape runs no code of
 * Weir's, and the series come back by themselves after the service has restarted.
 */
public final class HostMetrics {
  /** The level of IoTDB's own subscription metrics. */
  private static final MetricLevel LEVEL = MetricLevel.IMPORTANT;

  /** How to remove each series, by its name and tags. */
  private final Map<List<Object>, Runnable> published = new HashMap<>();

  void updateHost(Supplier<StatusReport> status) {
    update(MetricService.getInstance().getMetricManager(), status);
  }

  public void update(AbstractMetricManager host, Supplier<StatusReport> status) {
    if (host.isEnableMetricInGivenLevel(LEVEL)) {

      Round round = new Round(host);
      MetricTable.publish(status.get(), round);
      round.outdated.forEach(series -> published.remove(series).run());
    }
  }

  /** One pass over a report. */
  private final class Round implements MetricTable.Sink {
    private final AbstractMetricManager host;
    private final Set<List<Object>> outdated = new HashSet<>(published.keySet());

    Round(AbstractMetricManager host) {
      this.host = host;
    }

    @Override
    public void gauge(String name, long value, String[] tags) {
      keep(MetricType.GAUGE, name, tags);
      host.getOrCreateGauge(name, LEVEL, tags).set(value);
    }

    @Override
    public void counter(String name, long value, String[] tags) {
      keep(MetricType.COUNTER, name, tags);
      Counter counter = host.getOrCreateCounter(name, LEVEL, tags);
      // Negative if the group has opened anew, which readers take for a reset.
      counter.inc(value - counter.getCount());
    }

    private void keep(MetricType type, String name, String[] tags) {
      List<Object> series = Arrays.asList(name, Arrays.asList(tags));
      outdated.remove(series);
      published.put(series, () -> host.remove(type, name, tags));
    }
  }
}
