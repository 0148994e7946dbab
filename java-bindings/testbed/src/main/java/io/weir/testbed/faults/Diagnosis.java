package io.weir.testbed.faults;

import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Tells the story of rows with which something is wrong: who wrote them and when, which replicas
 * hold them, and which faults came after.
 */
record Diagnosis(History history, Timeline timeline, Collection<Replicas> replicas) {
  private static final int MOST_LINES = 12;

  private record Story(Row row, History.Entry entry) {}

  /** A line for the rows of each load between two faults, and then those faults. */
  List<String> summary(List<Row> rows) {
    List<Story> stories =
        rows.stream()
            .flatMap(row -> history.entryOf(row).map(entry -> new Story(row, entry)).stream())
            .sorted(Comparator.comparingInt(story -> story.entry.number()))
            .toList();
    if (stories.isEmpty()) {
      return rows.stream().limit(MOST_LINES).map(this::details).toList();
    }
    Map<String, List<Story>> alike =
        stories.stream()
            .collect(Collectors.groupingBy(this::kind, LinkedHashMap::new, Collectors.toList()));
    List<String> lines = new ArrayList<>();
    alike.entrySet().stream()
        .limit(MOST_LINES)
        .forEach(some -> lines.add(some.getKey() + ": " + span(some.getValue())));
    if (alike.size() > MOST_LINES) {
      lines.add("and " + (alike.size() - MOST_LINES) + " more such lines");
    }
    timeline.since(stories.get(0).entry.ended()).forEach(fault -> lines.add("since: " + fault));
    return lines;
  }

  /** All that is known of one row. */
  String details(Row row) {
    return "%s at %d: %s"
        .formatted(
            row.device(),
            row.time(),
            history
                .entryOf(row)
                .map(entry -> kind(new Story(row, entry)) + ", " + Timeline.clock(entry.ended()))
                .orElse("nobody wrote it, held by " + holders(row)));
  }

  private String kind(Story story) {
    History.Entry entry = story.entry;
    return "%s through %s %s, %s, held by %s"
        .formatted(
            entry.source(),
            entry.through(),
            timeline.place(entry.ended()),
            entry.acknowledged() ? "acknowledged" : "not acknowledged",
            holders(story.row));
  }

  private static String span(List<Story> stories) {
    Story first = stories.get(0);
    Story last = stories.get(stories.size() - 1);
    return "%d rows of %d devices in %d calls, from %s at %d (written %s) to %s at %d (%s)"
        .formatted(
            stories.size(),
            stories.stream().map(story -> story.row.device()).distinct().count(),
            stories.stream().map(Story::entry).distinct().count(),
            first.row.device(),
            first.row.time(),
            Timeline.clock(first.entry.ended()),
            last.row.device(),
            last.row.time(),
            Timeline.clock(last.entry.ended()));
  }

  private List<String> holders(Row row) {
    return replicas.stream()
        .flatMap(some -> some.all().stream())
        .filter(replica -> replica.rows().contains(row))
        .map(replica -> "DataRegion[" + replica.region() + "] on " + replica.node())
        .toList();
  }
}
