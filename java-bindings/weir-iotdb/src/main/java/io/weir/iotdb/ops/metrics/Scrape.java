package io.weir.iotdb.ops.metrics;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.AbstractMap.SimpleEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one node's Prometheus text says, as the JSON of its reports. */
public final class Scrape {
  private final Map<String, Map<List<String>, JsonObject>> reports = new HashMap<>();
  private String nodeId;

  /** Lines of metrics that the {@link MetricTable} lacks are passed over. */
  public Scrape(List<String> lines) throws IOException {
    Map<String, Map.Entry<MetricTable.Family<?>, Series<?>>> byName = new HashMap<>();
    for (MetricTable.Family<?> family : MetricTable.families()) {
      reports.put(family.reports, new HashMap<>());
      family.series.forEach(
          series -> byName.put(series.exposedName(), new SimpleEntry<>(family, series)));
    }
    for (String line : lines) {
      Sample sample = new Sample(line);
      Map.Entry<MetricTable.Family<?>, Series<?>> known = byName.get(sample.name);
      if (known != null) {
        known.getValue().read(sample.value, sample.labels, reportOf(known.getKey(), sample.labels));
      }
    }
  }

  private JsonObject reportOf(MetricTable.Family<?> family, Map<String, String> labels)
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
