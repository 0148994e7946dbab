package io.weir.iotdb.keeper;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * A fact about some of a group's subscriptions, stored as the attributes of a consumer. It never
 * changes, so one step on the ConfigNode writes it or removes it.
 */
final class Note {
  private static final String KIND = "weir.kind";
  private static final String AT = "weir.at";
  private static final String TOPIC = "weir.topic.";
  private static final String FROM = "weir.from";
  private static final String CONSUMER = "weir.consumer";
  private static final String INSTANCE = "weir.instance";

  /** What a note says. */
  enum Kind {
    /** They have had no consumer since then. */
    UNATTENDED,
    /** Their end is an expiry, which nobody has asked for. */
    EXPIRED,
    /** A consumer of theirs was timed out, and does not know. */
    TIMED_OUT,
    /** They are to be sent the rows that are stored. */
    HISTORY
  }

  final String id;
  final Kind kind;
  final long atMs;

  /** When each subscription was made, by topic. That tells it from a later one to the topic. */
  final Map<String, Long> subscriptions = new HashMap<>();

  final Map<String, String> attributes;

  private Note(String id, Map<String, String> attributes) {
    this.id = id;
    this.attributes = attributes;
    this.kind = Kind.valueOf(attributes.getOrDefault(KIND, ""));
    this.atMs = Long.parseLong(attributes.get(AT));
    attributes.forEach(
        (key, value) -> {
          if (key.startsWith(TOPIC)) {
            subscriptions.put(key.substring(TOPIC.length()), Long.valueOf(value));
          }
        });
  }

  /** Empty for a note of a later release, which is left alone. */
  static Optional<Note> read(String id, Map<String, String> attributes) {
    try {
      return Optional.of(new Note(id, attributes));
    } catch (IllegalArgumentException unknown) {
      return Optional.empty();
    }
  }

  static Note of(Kind kind, long atMs, Map<String, Long> subscriptions) {
    return of(kind, atMs, subscriptions, new HashMap<>());
  }

  private static Note of(
      Kind kind, long atMs, Map<String, Long> subscriptions, Map<String, String> attributes) {
    attributes.put(KIND, kind.name());
    attributes.put(AT, Long.toString(atMs));
    subscriptions.forEach((topic, made) -> attributes.put(TOPIC + topic, made.toString()));
    return new Note(
        GroupRecord.RESERVED + kind.name().toLowerCase(Locale.ROOT) + ":" + UUID.randomUUID(),
        attributes);
  }

  static Note history(long id, Map<String, Long> subscriptions, long from) {
    Map<String, String> details = new HashMap<>();
    details.put(FROM, Long.toString(from));
    return of(Kind.HISTORY, id, subscriptions, details);
  }

  static Note timedOut(
      long atMs, Map<String, Long> subscriptions, String consumer, Optional<String> instance) {
    Map<String, String> details = new HashMap<>();
    details.put(CONSUMER, consumer);
    instance.ifPresent(known -> details.put(INSTANCE, known));
    return of(Kind.TIMED_OUT, atMs, subscriptions, details);
  }

  HistoryRequest request() {
    return new HistoryRequest(atMs, Long.parseLong(attributes.get(FROM)));
  }

  String consumer() {
    return attributes.get(CONSUMER);
  }

  /** A note that names no instance is for whichever comes under that id. */
  boolean awaits(Caller caller) {
    return caller.id.equals(consumer())
        && caller.instance.equals(attributes.getOrDefault(INSTANCE, caller.instance));
  }

  boolean covers(String topic, long madeMs) {
    return Long.valueOf(madeMs).equals(subscriptions.get(topic));
  }
}
