package io.weir.iotdb.ops.cluster;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Reads and adds up the fields of reports in JSON. A field that is absent or null is unknown. */
final class JsonFields {
  private JsonFields() {}

  static String text(JsonObject report, String field) {
    JsonElement value = report.get(field);
    return value == null || value.isJsonNull() ? null : value.getAsString();
  }

  static Long number(JsonObject report, String field) {
    JsonElement value = report.get(field);
    return value == null || value.isJsonNull() ? null : value.getAsLong();
  }

  static LongStream known(Collection<JsonObject> reports, String field) {
    return reports.stream()
        .map(report -> number(report, field))
        .filter(Objects::nonNull)
        .mapToLong(Long::longValue);
  }

  /** Null if a part is unknown. */
  static Long sum(Collection<JsonObject> reports, String field) {
    return known(reports, field).count() < reports.size() ? null : known(reports, field).sum();
  }

  static Long greatest(Collection<JsonObject> reports, String field) {
    return known(reports, field).boxed().max(Long::compare).orElse(null);
  }

  /** The one of these words that comes last, of those that the reports have; or null. */
  static String worst(Collection<JsonObject> reports, String field, String... words) {
    Set<String> found =
        reports.stream().map(report -> text(report, field)).collect(Collectors.toSet());
    return Arrays.stream(words)
        .filter(found::contains)
        .reduce((better, worse) -> worse)
        .orElse(null);
  }

  static JsonArray array(Collection<JsonObject> reports) {
    JsonArray array = new JsonArray();
    reports.forEach(array::add);
    return array;
  }

  /** A new report with those fields of another. */
  static JsonObject named(JsonObject report, String... fields) {
    JsonObject named = new JsonObject();
    Arrays.stream(fields).forEach(field -> named.add(field, report.get(field)));
    return named;
  }
}
