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
  private static final String PREFIX = "weir_";

  private final Map<String, Map<List<String>, JsonObject>> reports = new HashMap<>();
  private String nodeId = "";

  /** Lines of metrics that the {@link MetricTable} lacks are passed over. */
  public Scrape(String text) throws IOException {
    Map<String, Map.Entry<MetricTable.Family<?>, Series<?>>> byName = new HashMap<>();
    for (MetricTable.Family<?> family : MetricTable.families()) {
      reports.put(family.reports, new HashMap<>());
      family.series.forEach(
          series -> byName.put(series.exposedName(), new SimpleEntry<>(family, series)));
    }
    // Most of a report's lines have the very same labels.
    Map<MetricTable.Family<?>, Map<String, JsonObject>> byLabels = new HashMap<>();
    String start = null;
    Map.Entry<MetricTable.Family<?>, Series<?>> known = null;
    for (int at = 0, end; at < text.length(); at = end + 1) {
      end = text.indexOf('\n', at);
      end = end < 0 ? text.length() : end;
      if (!text.startsWith(PREFIX, at)) {
        continue;
      }
      // A metric's lines come together, and a large node has many that say nothing.
      if (start == null || !text.startsWith(start, at)) {
        String name = new Sample(text.substring(at, end)).name;
        start = name + "{";
        known = byName.get(name);
      }
      if (known != null
          && !(known.getValue().isZeroUnlessRead() && text.startsWith("} 0\n", end - 3))) {
        Sample sample = new Sample(text.substring(at, end));
        Map<String, JsonObject> seen =
            byLabels.computeIfAbsent(known.getKey(), any -> new HashMap<>());
        JsonObject report = seen.get(sample.labels);
        if (report == null) {
          report = reportOf(known.getKey(), sample);
          seen.put(sample.labels, report);
        }
        known.getValue().read(sample, report);
      }
    }
  }

  private JsonObject reportOf(MetricTable.Family<?> family, Sample sample) throws IOException {
    if (nodeId.isEmpty()) {
      nodeId = sample.label("nodeId");
    }
    List<String> key = new ArrayList<>();
    JsonObject fresh = new JsonObject();
    for (String label : family.keys) {
      String name = sample.label(label);
      key.add(name);
      fresh.addProperty(label, name);
    }
    return reports.get(family.reports).computeIfAbsent(key, any -> fresh);
  }

  /** Those of one array of {@code status --json}. */
  public Collection<JsonObject> reports(String array) {
    return reports.get(array).values();
  }

  public Optional<String> nodeId() {
    return Optional.of(nodeId).filter(id -> !id.isEmpty());
  }
}
