package io.weir.iotdb.ops.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.hawkular.agent.prometheus.text.TextPrometheusMetricDataParser;
import org.hawkular.agent.prometheus.types.Gauge;
import org.hawkular.agent.prometheus.types.Metric;
import org.hawkular.agent.prometheus.types.MetricFamily;

/** What one node's Prometheus text says, as the JSON of its reports. */
public final class Scrape {
  private static final String PREFIX = "weir_";

  private final Map<String, Map<List<String>, JsonObject>> reports = new HashMap<>();
  private final Map<String, StringBuilder> samples;
  private String nodeId;

  /** Only reads the text; {@link #parse} must follow. */
  public Scrape(BufferedReader text) throws IOException {
    samples = samplesByName(text);
  }

  /** Makes the reports, which takes seconds for very many Regions. */
  public Scrape parse() throws IOException {
    for (Catalogue.Family<?> family : Catalogue.families()) {
      reports.put(family.reports, new HashMap<>());
      for (Series<?> series : family.series) {
        byte[] bytes = samples.remove(series.exposedName()).toString().getBytes(UTF_8);
        MetricFamily parsed =
            new TextPrometheusMetricDataParser(new ByteArrayInputStream(bytes)).parse();
        for (Metric sample : parsed.getMetrics()) {
          series.read(
              (long) ((Gauge) sample).getValue(),
              sample.getLabels(),
              reportOf(family, sample.getLabels()));
        }
      }
    }
    return this;
  }

  /**
   * Picks Weir's lines, and heads each metric's once. IoTDB mixes them and heads each sample, and
   * the parser would take seconds over all that.
   */
  private static Map<String, StringBuilder> samplesByName(BufferedReader text) throws IOException {
    Map<String, StringBuilder> samples = new HashMap<>();
    Set<String> counts = new HashSet<>();
    for (Catalogue.Family<?> family : Catalogue.families()) {
      for (Series<?> series : family.series) {
        samples.put(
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
        if (samples.containsKey(name)
            && !(counts.contains(name) && (line.endsWith(" 0") || line.endsWith(" 0.0")))) {
          samples.get(name).append(line).append('\n');
        }
      }
    }
    return samples;
  }

  private JsonObject reportOf(Catalogue.Family<?> family, Map<String, String> labels)
      throws IOException {
    nodeId = labels.getOrDefault("nodeId", nodeId);
    List<String> key = new ArrayList<>();
    family.keys.forEach(label -> key.add(labels.getOrDefault(label, "")));
    JsonObject report = reports.get(family.reports).get(key);
    if (report == null) {
      report = new JsonObject();
      for (int index = 0; index < key.size(); index++) {
        report.addProperty(family.keys.get(index), Labels.decode(key.get(index)));
      }
      reports.get(family.reports).put(key, report);
    }
    return report;
  }

  /** Those of one array of {@code status --json}. */
  public Collection<JsonObject> reports(String array) {
    return reports.get(array).values();
  }

  public Optional<String> nodeId() {
    return Optional.ofNullable(nodeId);
  }
}
