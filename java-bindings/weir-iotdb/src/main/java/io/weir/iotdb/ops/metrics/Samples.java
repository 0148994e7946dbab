package io.weir.iotdb.ops.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hawkular.agent.prometheus.text.TextPrometheusMetricDataParser;
import org.hawkular.agent.prometheus.types.Metric;

/**
 * Weir's lines of one node's Prometheus text, by metric. IoTDB mixes them with its own and heads
 * each sample, and the parser would take seconds over all that.
 */
public final class Samples {
  private static final String PREFIX = "weir_";

  private final Map<String, StringBuilder> linesByName = new HashMap<>();

  public Samples(BufferedReader text) throws IOException {
    Set<String> counts = new HashSet<>();
    for (Catalogue.Family<?> family : Catalogue.families()) {
      for (Series<?> series : family.series) {
        linesByName.put(
            series.exposedName(), new StringBuilder("# TYPE " + series.exposedName() + " gauge\n"));
        if (series.kind == Series.Kind.COUNT) {
          counts.add(series.name);
        }
      }
    }
    for (String line = text.readLine(); line != null; line = text.readLine()) {
      if (line.startsWith(PREFIX)) {
        String name =
            line.substring(0, Math.max(0, line.indexOf(line.indexOf('{') < 0 ? ' ' : '{')));
        if (linesByName.containsKey(name)
            && !(counts.contains(name) && (line.endsWith(" 0") || line.endsWith(" 0.0")))) {
          linesByName.get(name).append(line).append('\n');
        }
      }
    }
  }

  /** Parses those of one metric, all as gauges. */
  List<Metric> of(Series<?> series) throws IOException {
    byte[] lines = linesByName.get(series.exposedName()).toString().getBytes(UTF_8);
    return new TextPrometheusMetricDataParser(new ByteArrayInputStream(lines)).parse().getMetrics();
  }
}
