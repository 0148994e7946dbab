package io.weir.iotdb.ops.cluster;

import static io.weir.iotdb.ops.cluster.JsonFields.greatest;
import static io.weir.iotdb.ops.cluster.JsonFields.known;
import static io.weir.iotdb.ops.cluster.JsonFields.named;
import static io.weir.iotdb.ops.cluster.JsonFields.number;
import static io.weir.iotdb.ops.cluster.JsonFields.sum;
import static io.weir.iotdb.ops.cluster.JsonFields.text;
import static io.weir.iotdb.ops.cluster.JsonFields.worst;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.weir.iotdb.ops.metrics.Scrape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes one status of those of several nodes. It has no totals over Regions yet. */
final class MergedStatus {
  private static final String INACTIVE = "inactive";
  private static final String[] COUNTERS = {
    "polls", "deliveries", "deferrals", "moves", "evictions", "failures", "parked", "discarded"
  };

  private final Map<String, Scrape> answers;
  private final boolean complete;

  /** Unless the answers are {@code complete}, no counter is known. */
  MergedStatus(Map<String, Scrape> answers, boolean complete) {
    this.answers = answers;
    this.complete = complete;
    answers.forEach(
        (node, answer) ->
            answer.reports("queues").forEach(queue -> queue.addProperty("node", node)));
  }

  JsonObject status() {
    JsonArray queues = new JsonArray();
    JsonArray topics = new JsonArray();
    JsonArray consumers = new JsonArray();
    JsonArray groups = new JsonArray();
    List<JsonObject> topicParts = all("topics");
    for (List<JsonObject> ofTopic : by(all("queues"), "group", "topic")) {
      by(ofTopic, "region").forEach(replicas -> leading(replicas).forEach(queues::add));
      // A node adds its series one by one, so those of the topic may be yet to come.
      topicParts.add(named(ofTopic.get(0), "group", "topic"));
    }
    by(topicParts, "group", "topic").forEach(parts -> topics.add(topic(parts)));
    by(all("consumers"), "group", "consumer").forEach(parts -> consumers.add(consumer(parts)));
    by(all("groups"), "group").forEach(parts -> groups.add(group(parts)));
    JsonObject status = new JsonObject();
    status.add("queues", queues);
    status.add("topics", topics);
    status.add("consumers", consumers);
    status.add("groups", groups);
    return status;
  }

  private List<JsonObject> all(String array) {
    List<JsonObject> all = new ArrayList<>();
    answers.values().forEach(answer -> all.addAll(answer.reports(array)));
    return all;
  }

  /** The reports that agree in those fields, in the order of their values. */
  private static Collection<List<JsonObject>> by(List<JsonObject> reports, String... fields) {
    Collection<List<JsonObject>> parts = Collections.singleton(reports);
    for (String field : fields) {
      List<List<JsonObject>> finer = new ArrayList<>();
      for (List<JsonObject> part : parts) {
        finer.addAll(
            new TreeMap<>(part.stream().collect(Collectors.groupingBy(one -> text(one, field))))
                .values());
      }
      parts = finer;
    }
    return parts;
  }

  /** A node adds and drops its series one by one, so a report may lack even its status. */
  private static boolean isLed(JsonObject queue) {
    String status = text(queue, "status");
    return status != null && !status.equals(INACTIVE);
  }

  /** One row for a Region; more only if several nodes claim to lead it, or owe entries of it. */
  private static List<JsonObject> leading(List<JsonObject> replicas) {
    List<JsonObject> rows = new ArrayList<>();
    JsonObject quiet = null;
    long lostElsewhere = 0;
    for (JsonObject queue : replicas) {
      if (isLed(queue) && (queue.has("leader") || !Objects.equals(number(queue, "lag"), 0L))) {
        rows.add(queue);
      } else {
        lostElsewhere += lost(queue);
        quiet = quiet == null && isLed(queue) ? queue : quiet;
      }
    }
    if (rows.isEmpty()) {
      rows.add(quiet == null ? leaderless(replicas.get(0)) : quiet);
      lostElsewhere -= lost(rows.get(0));
    }
    if (lostElsewhere > 0) {
      rows.set(0, rows.get(0).deepCopy());
      rows.get(0).addProperty("lost", lost(rows.get(0)) + lostElsewhere);
    }
    return rows;
  }

  private static JsonObject leaderless(JsonObject replica) {
    JsonObject queue = named(replica, "group", "topic", "region");
    queue.addProperty("status", INACTIVE);
    return queue;
  }

  private static long lost(JsonObject queue) {
    Long lost = number(queue, "lost");
    return lost == null ? 0 : lost;
  }

  private static JsonObject topic(List<JsonObject> parts) {
    JsonObject topic = named(parts.get(0), "group", "topic");
    topic.addProperty("lost", known(parts, "lost").sum());
    topic.addProperty("unattended_ms", greatest(parts, "unattended_ms"));
    // It ends only when all nodes find it expired.
    topic.addProperty("expires_in_ms", greatest(parts, "expires_in_ms"));
    String trend = trend(parts);
    topic.addProperty("trend", trend);
    topic.addProperty(
        "lag_per_minute", trend == null ? null : known(parts, "lag_per_minute").sum());
    topic.addProperty(
        "catch_up_ms", "catching_up".equals(trend) ? greatest(parts, "catch_up_ms") : null);
    return topic;
  }

  /**
   * Consumers cannot make up on one node for what they lose on another. A node with no lag is
   * steady, and keeps no topic from catching up.
   */
  private static String trend(List<JsonObject> parts) {
    List<JsonObject> behind = new ArrayList<>(parts);
    behind.removeIf(part -> Objects.equals(number(part, "lag"), 0L) || !part.has("trend"));
    return worst(
        behind.isEmpty() ? parts : behind, "trend", "catching_up", "steady", "falling_behind");
  }

  private static Set<String> topicsOf(List<JsonObject> parts) {
    Set<String> topics = new TreeSet<>();
    parts.stream()
        .filter(part -> part.has("topics"))
        .forEach(
            part ->
                part.getAsJsonArray("topics").forEach(topic -> topics.add(topic.getAsString())));
    return topics;
  }

  private static JsonObject consumer(List<JsonObject> parts) {
    // A node on which it owns nothing says least about it.
    JsonObject telling =
        Collections.min(
            parts,
            Comparator.<JsonObject, Boolean>comparing(
                    part -> Objects.equals(number(part, "region_count"), 0L))
                .thenComparing(
                    part -> number(part, "last_poll_ago_ms"), Comparator.nullsLast(Long::compare)));
    JsonObject consumer =
        named(telling, "group", "consumer", "last_poll_ago_ms", "last_poll_reason");
    consumer.addProperty(
        "live", parts.stream().anyMatch(part -> "true".equals(text(part, "live"))));
    consumer.addProperty("leased", known(parts, "leased").sum());
    consumer.addProperty("suspended_ms", greatest(parts, "suspended_ms"));
    // It is idle only if it is so on every node.
    if (parts.stream().allMatch(part -> part.has("idle"))) {
      consumer.addProperty(
          "idle", worst(parts, "idle", "keeping_up", "devices_held", "few_devices"));
    }
    JsonArray topics = new JsonArray();
    topicsOf(parts).forEach(topics::add);
    consumer.add("topics", topics);
    return consumer;
  }

  private JsonObject group(List<JsonObject> parts) {
    JsonObject group = named(parts.get(0), "group");
    Arrays.stream(COUNTERS)
        .forEach(counter -> group.addProperty(counter, complete ? sum(parts, counter) : null));
    // These are lower bounds anyway, and must raise the alarm whoever is silent.
    Stream.of("lost", "losses", "unacknowledged_losses", "discarded_rows", "backfilled_rows")
        .forEach(counter -> group.addProperty(counter, known(parts, counter).sum()));
    for (String field : new String[] {"fault", "loss_cause"}) {
      group.addProperty(
          field,
          parts.stream()
              .map(part -> text(part, field))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null));
    }
    return group;
  }
}
