package io.weir.iotdb.keeper;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What the ConfigNode has stored of one consumer group, at one moment. */
public final class Roll {
  /** How the ids of the keeper and of notes begin. */
  public static final String RESERVED = "weir:";

  static final String KEEPER = RESERVED + "keeper";

  final String group;
  final boolean tableModel;
  final Map<String, Member> members = new HashMap<>();
  final boolean hasKeeper;

  /** Whether IoTDB made the group's id up, so that no later program will come under it. */
  final boolean isGenerated;

  private final Map<String, Line> lines = new HashMap<>();

  /** The newest first. */
  private final List<Note> notes = new ArrayList<>();

  /** {@code consumers} has the attributes of each by its id, the keeper and the notes too. */
  public Roll(
      String group,
      boolean tableModel,
      Map<String, Map<String, String>> consumers,
      Collection<Line> subscriptions) {
    this.group = group;
    this.tableModel = tableModel;
    this.hasKeeper = consumers.containsKey(KEEPER);
    this.isGenerated =
        consumers.values().stream().anyMatch(stored -> new Member(stored).hasGeneratedGroup);
    consumers.forEach(
        (id, attributes) -> {
          if (!isReserved(id)) {
            members.put(id, new Member(attributes));
          } else if (!id.equals(KEEPER)) {
            Note.read(id, attributes).ifPresent(notes::add);
          }
        });
    notes.sort(Comparator.<Note>comparingLong(note -> -note.atMs).thenComparing(note -> note.id));
    subscriptions.forEach(line -> lines.put(line.topic, line));
  }

  public static Roll empty(String group) {
    return new Roll(group, false, Collections.emptyMap(), Collections.emptyList());
  }

  public static boolean isReserved(String consumer) {
    return consumer.startsWith(RESERVED);
  }

  public String group() {
    return group;
  }

  public boolean isTableModel() {
    return tableModel;
  }

  Optional<Line> line(String topic) {
    return Optional.ofNullable(lines.get(topic));
  }

  Collection<Line> lines() {
    return lines.values();
  }

  List<Line> lines(Predicate<Line> wanted) {
    return lines().stream().filter(wanted).collect(Collectors.toList());
  }

  List<Line> linesOf(String consumer) {
    return lines(line -> line.consumers.contains(consumer));
  }

  /** Those of the note's subscriptions that still exist. */
  List<Line> linesOf(Note note) {
    return lines(line -> note.covers(line.topic, line.madeMs));
  }

  List<Note> notes() {
    return notes;
  }

  List<Note> notes(Predicate<Note> wanted) {
    return notes.stream().filter(wanted).collect(Collectors.toList());
  }

  Optional<Note> newest(Note.Kind kind, String topic, long madeMs) {
    return notes.stream()
        .filter(note -> note.kind == kind && note.covers(topic, madeMs))
        .findFirst();
  }

  Optional<Note> newest(Note.Kind kind, Line line) {
    return newest(kind, line.topic, line.madeMs);
  }

  public Optional<HistoryRequest> historyAsked(String topic) {
    return line(topic).flatMap(line -> newest(Note.Kind.HISTORY, line)).map(Note::request);
  }

  /** Whether there is such a subscription, and it has no consumer. */
  public boolean isUnattended(String topic) {
    return line(topic).filter(Line::isUnattended).isPresent();
  }

  /** Whether the subscription's end, if it comes now, is an expiry. */
  public boolean isExpiring(String topic) {
    return line(topic)
        .filter(Line::isUnattended)
        .flatMap(line -> newest(Note.Kind.EXPIRED, line))
        .isPresent();
  }
}
