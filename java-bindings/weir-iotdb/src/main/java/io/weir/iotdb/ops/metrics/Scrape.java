package io.weir.iotdb.ops.metrics;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hawkular.agent.prometheus.types.Gauge;
import org.hawkular.agent.prometheus.types.Metric;

/** What one node's Prometheus text says, as the JSON of its reports. */
public final class Scrape {
  private final Map<String, Map<List<String>, JsonObject>> reports = new HashMap<>();
  private String nodeId;

  /** Takes seconds for very many Regions. */
  public Scrape(Samples samples) throws IOException {
    for (Catalogue.Family<?> family : Catalogue.families()) {
      reports.put(family.reports, new HashMap<>());
      for (Series<?> series : family.series) {
        for (Metric sample : samples.of(series)) {
          series.read(
              (long) ((Gauge) sample).getValue(),
              sample.getLabels(),
              reportOf(family, sample.getLabels()));
        }
      }
    }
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
