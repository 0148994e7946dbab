package io.weir.iotdb.ops.metrics;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One metric: how a field of a report becomes its value, and how the value becomes that field
 * again.
 */
final class Series<T> {
  enum Kind {
    GAUGE,
    /** A gauge that is never unknown, so that its reader may pass over a 0. */
    COUNT,
    COUNTER,
    /** 1 or 0, for true or false. */
    FLAG,
    /** The same, with no series in place of 0. */
    RARE_FLAG,
    /** 1 or 0, for a text that is there or not. The text itself stays in the node. */
    FAULT,
    /** The same, with no series in place of 0, since Regions are many. */
    RARE_FAULT,
    /** The position of a word among the choices. */
    CHOICE,
    /** Always 1, with a consumer's name in a further label. */
    CONSUMER,
    /** Always 1, with a device's name in a further label. */
    DEVICE,
    /** A count for each consumer of a map, with its name in a further label. */
    BY_CONSUMER,
    /** Always 1, once for each topic of a list, with its name in a further label. */
    TOPICS
  }

  private static final String FAULT_TEXT = "see `status` on its node";

  private final String name;
  private final Kind kind;
  private final String field;
  private final Function<T, Object> figure;
  private final List<String> choices;

  Series(String name, Kind kind, String field, Function<T, Object> figure, Enum<?>... choices) {
    this.name = name;
    this.kind = kind;
    this.field = field;
    this.figure = figure;
    this.choices =
        Arrays.stream(choices)
            .map(choice -> choice.name().toLowerCase(Locale.ROOT))
            .collect(Collectors.toList());
  }

  /** IoTDB's reporter adds to a counter's name. */
  String exposedName() {
    return kind == Kind.COUNTER ? name + "_total" : name;
  }

  boolean isZeroUnlessRead() {
    return kind == Kind.COUNT;
  }

  /** A figure that is null has no series. */
  void publish(T report, String[] labels, MetricTable.Sink sink) {
    Object value = figure.apply(report);
    if (kind == Kind.FAULT || kind == Kind.FLAG) {
      sink.gauge(name, value == null || value.equals(false) ? 0 : 1, labels);
    } else if (value == null || value.equals(false)) {
      return;
    } else if (kind == Kind.RARE_FAULT || kind == Kind.RARE_FLAG) {
      sink.gauge(name, 1, labels);
    } else if (kind == Kind.COUNTER) {
      sink.counter(name, (Long) value, labels);
    } else if (kind == Kind.CHOICE) {
      sink.gauge(name, choices.indexOf(value), labels);
    } else if (kind == Kind.CONSUMER) {
      sink.gauge(name, 1, with(labels, "consumer", value));
    } else if (kind == Kind.DEVICE) {
      sink.gauge(name, 1, with(labels, "device", value));
    } else if (kind == Kind.BY_CONSUMER) {
      ((Map<?, ?>) value)
          .forEach((who, count) -> sink.gauge(name, (Long) count, with(labels, "consumer", who)));
    } else if (kind == Kind.TOPICS) {
      ((List<?>) value).forEach(topic -> sink.gauge(name, 1, with(labels, "topic", topic)));
    } else {
      sink.gauge(name, (Long) value, labels);
    }
  }

  private static String[] with(String[] labels, String label, Object name) {
    String[] more = Arrays.copyOf(labels, labels.length + 2);
    more[labels.length] = label;
    more[labels.length + 1] = Labels.encode((String) name);
    return more;
  }

  /** Sets the field in a report as JSON. */
  void read(Sample sample, JsonObject report) throws IOException {
    long value = sample.value;
    switch (kind) {
      case FLAG:
      case RARE_FLAG:
        report.addProperty(field, value != 0);
        break;
      case FAULT:
      case RARE_FAULT:
        report.addProperty(field, value == 0 ? null : FAULT_TEXT);
        break;
      case CHOICE:
        report.addProperty(
            field, value >= 0 && value < choices.size() ? choices.get((int) value) : "unknown");
        break;
      case CONSUMER:
        report.addProperty(field, sample.label("consumer"));
        break;
      case DEVICE:
        report.addProperty(field, sample.label("device"));
        break;
      case BY_CONSUMER:
        report
            .asMap()
            .computeIfAbsent(field, any -> new JsonObject())
            .getAsJsonObject()
            .addProperty(sample.label("consumer"), value);
        break;
      case TOPICS:
        report
            .asMap()
            .computeIfAbsent(field, any -> new JsonArray())
            .getAsJsonArray()
            .add(sample.label("topic"));
        break;
      default:
        report.addProperty(field, value);
    }
  }
}
