package io.weir.iotdb.ops.cluster;

import static io.weir.iotdb.ops.cluster.JsonFields.array;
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
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.RegionStatus;
import java.util.ArrayList;
import java.util.Arrays;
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

/** Makes one status of those of several nodes. */
final class MergedStatus {
  private static final String INACTIVE = "inactive";
  private static final String[] COUNTERS = {
    "polls", "deliveries", "deferrals", "moves", "evictions", "failures", "parked", "discarded"
  };

  /** Puts DataRegion[9] before DataRegion[10]. */
  private static final Comparator<JsonObject> REGION_ORDER =
      Comparator.<JsonObject>comparingInt(queue -> text(queue, "region").length())
          .thenComparing(queue -> text(queue, "region"));

  private final Map<String, Scrape> answers;
  private final boolean complete;
  private final Filter filter;
  private final List<JsonObject> queues = new ArrayList<>();
  private final List<JsonObject> topics = new ArrayList<>();
  private final List<JsonObject> consumers = new ArrayList<>();
  private final List<JsonObject> groups = new ArrayList<>();

  /** Unless the answers are {@code complete}, no total is known. */
  MergedStatus(Map<String, Scrape> answers, boolean complete, Filter filter) {
    this.answers = answers;
    this.complete = complete;
    this.filter = filter;
    answers.forEach(
        (node, answer) ->
            answer.reports("queues").forEach(queue -> queue.addProperty("node", node)));
    Map<String, List<JsonObject>> queuesByGroup = by("group", all("queues"));
    Map<String, List<JsonObject>> topicsByGroup = by("group", all("topics"));
    Map<String, List<JsonObject>> consumersByGroup = by("group", all("consumers"));
    by("group", all("groups"))
        .forEach(
            (group, parts) -> {
              if (filter.admitsGroup(group)) {
                List<JsonObject> none = Collections.emptyList();
                addGroup(
                    parts,
                    queuesByGroup.getOrDefault(group, none),
                    by("topic", topicsByGroup.getOrDefault(group, none)),
                    by("consumer", consumersByGroup.getOrDefault(group, none)));
              }
            });
  }

  JsonObject status() {
    JsonObject status = new JsonObject();
    status.add("queues", array(queues));
    status.add("topics", array(topics));
    status.add("consumers", array(consumers));
    status.add("groups", array(groups));
    return status;
  }

  private List<JsonObject> all(String array) {
    return answers.values().stream()
        .flatMap(answer -> answer.reports(array).stream())
        .collect(Collectors.toList());
  }

  private static Map<String, List<JsonObject>> by(String field, List<JsonObject> reports) {
    return reports.stream()
        .filter(report -> text(report, field) != null)
        .collect(
            Collectors.groupingBy(
                report -> text(report, field), TreeMap::new, Collectors.toList()));
  }

  private void addGroup(
      List<JsonObject> parts,
      List<JsonObject> replicas,
      Map<String, List<JsonObject>> topicParts,
      Map<String, List<JsonObject>> consumerParts) {
    Map<String, Set<String>> topicsByMember = new TreeMap<>();
    consumerParts.forEach((name, seen) -> topicsByMember.put(name, topicsOf(seen)));
    topicsByMember
        .entrySet()
        .removeIf(member -> !filter.admitsConsumer(member.getKey(), member.getValue()));

    List<JsonObject> shown = new ArrayList<>();
    Map<String, List<JsonObject>> byTopic = by("topic", replicas);
    topicParts.keySet().forEach(topic -> byTopic.putIfAbsent(topic, Collections.emptyList()));
    int topicsBefore = topics.size();
    byTopic.forEach(
        (topic, ofTopic) -> {
          long readers =
              topicsByMember.values().stream().filter(read -> read.contains(topic)).count();
          List<JsonObject> regions =
              by("region", ofTopic).values().stream()
                  .flatMap(ofRegion -> leading(ofRegion).stream())
                  .filter(
                      queue ->
                          filter.admitsQueue(topic, text(queue, "region")) && feeds(queue, readers))
                  .sorted(REGION_ORDER)
                  .collect(Collectors.toList());
          List<JsonObject> totals = topicParts.getOrDefault(topic, Collections.emptyList());
          if (!regions.isEmpty() || (ofTopic.isEmpty() && filter.admitsWholeTopic(topic))) {
            shown.addAll(regions);
            topics.add(topic(regions, totals, readers));
          }
        });
    if (topics.size() > topicsBefore
        || !filter.narrowsGroups()
        || (filter.consumer() != null && !topicsByMember.isEmpty())) {
      Map<String, List<JsonObject>> byOwner = by("owner", shown);
      queues.addAll(shown);
      topicsByMember.forEach(
          (name, read) ->
              consumers.add(
                  consumer(
                      consumerParts.get(name),
                      read,
                      byOwner.getOrDefault(name, Collections.emptyList()))));
      groups.add(group(parts));
    }
  }

  private boolean feeds(JsonObject queue, long readers) {
    String owner = text(queue, "owner");
    return filter.consumer() == null
        || (owner == null ? readers > 0 && isLed(queue) : owner.equals(filter.consumer()));
  }

  /** A node adds and drops its series one by one, so a report may lack even its status. */
  private static boolean isLed(JsonObject queue) {
    String status = text(queue, "status");
    return status != null && !status.equals(INACTIVE);
  }

  /** One row for a Region; more only if several nodes claim to lead it, or owe entries of it. */
  private static List<JsonObject> leading(List<JsonObject> replicas) {
    List<JsonObject> led =
        replicas.stream().filter(MergedStatus::isLed).collect(Collectors.toList());
    List<JsonObject> owing =
        led.stream()
            .filter(queue -> queue.has("leader") || !Objects.equals(number(queue, "lag"), 0L))
            .collect(Collectors.toList());
    if (led.isEmpty()) {
      JsonObject orphan = named(replicas.get(0), "group", "topic", "region");
      orphan.addProperty("status", INACTIVE);
      led.add(orphan);
    }
    List<JsonObject> rows = owing.isEmpty() ? led.subList(0, 1) : owing;
    JsonObject first = rows.get(0).deepCopy();
    first.addProperty(
        "lost", known(replicas, "lost").sum() - known(rows.subList(1, rows.size()), "lost").sum());
    rows.set(0, first);
    return rows;
  }

  private JsonObject topic(List<JsonObject> regions, List<JsonObject> parts, long readers) {
    JsonObject topic = named((regions.isEmpty() ? parts : regions).get(0), "group", "topic");
    topic.addProperty(
        "regions", regions.stream().map(queue -> text(queue, "region")).distinct().count());
    topic.addProperty("consumers", readers);
    topic.addProperty("parked", known(regions, "parked").sum());
    topic.addProperty("lost", known(parts, "lost").sum());
    topic.addProperty(
        "status", RegionStatus.worst(regions.stream().map(queue -> text(queue, "status"))));
    topic.addProperty("unattended_ms", greatest(parts, "unattended_ms"));
    // It ends only when all nodes find it expired.
    topic.addProperty("expires_in_ms", greatest(parts, "expires_in_ms"));
    if (complete && sum(regions, "lag") != null) {
      topic.addProperty("lag", sum(regions, "lag"));
      topic.addProperty("bytes", regions.isEmpty() ? null : sum(regions, "bytes"));
      topic.addProperty("age_ms", greatest(regions, "age_ms"));
      if (!filter.narrowsTopics()) {
        String trend = trend(parts);
        topic.addProperty("trend", trend);
        topic.addProperty(
            "lag_per_minute", trend == null ? null : known(parts, "lag_per_minute").sum());
        topic.addProperty(
            "catch_up_ms", "catching_up".equals(trend) ? greatest(parts, "catch_up_ms") : null);
      }
    }
    return topic;
  }

  /**
   * Consumers cannot make up on one node for what they lose on another. A node with no lag is
   * steady, and keeps no topic from catching up.
   */
  private static String trend(List<JsonObject> parts) {
    List<JsonObject> behind = new ArrayList<>(parts);
    behind.removeIf(part -> Objects.equals(number(part, "lag"), 0L));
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

  private JsonObject consumer(List<JsonObject> parts, Set<String> read, List<JsonObject> owned) {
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
    consumer.addProperty("lag", complete ? sum(owned, "lag") : null);
    consumer.add("topics", names(read.stream()));
    JsonObject regions = new JsonObject();
    by("topic", owned)
        .forEach(
            (topic, ofTopic) ->
                regions.add(topic, names(ofTopic.stream().map(queue -> text(queue, "region")))));
    consumer.add("regions", regions);
    return consumer;
  }

  private static JsonArray names(Stream<String> names) {
    JsonArray array = new JsonArray();
    names.forEach(array::add);
    return array;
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
