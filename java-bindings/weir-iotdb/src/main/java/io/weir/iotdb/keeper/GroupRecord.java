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
public final class GroupRecord {
  /** How the ids of the keeper and of notes begin. */
  public static final String RESERVED = "weir:";

  static final String KEEPER = RESERVED + "keeper";

  final String group;
  final boolean tableModel;
  final Map<String, Member> members = new HashMap<>();
  final boolean hasKeeper;

  /** Whether IoTDB made the group's id up, so that no later program will come under it. */
  final boolean isGenerated;

  private final Map<String, SubscriptionRecord> subscriptions = new HashMap<>();

  /** The newest first. */
  private final List<Note> notes = new ArrayList<>();

  /** {@code consumers} has the attributes of each by its id, the keeper and the notes too. */
  public GroupRecord(
      String group,
      boolean tableModel,
      Map<String, Map<String, String>> consumers,
      Collection<SubscriptionRecord> subscriptions) {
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
    subscriptions.forEach(subscription -> this.subscriptions.put(subscription.topic, subscription));
  }

  public static GroupRecord empty(String group) {
    return new GroupRecord(group, false, Collections.emptyMap(), Collections.emptyList());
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

  Optional<SubscriptionRecord> subscription(String topic) {
    return Optional.ofNullable(subscriptions.get(topic));
  }

  Collection<SubscriptionRecord> subscriptions() {
    return subscriptions.values();
  }

  List<SubscriptionRecord> subscriptions(Predicate<SubscriptionRecord> wanted) {
    return subscriptions().stream().filter(wanted).collect(Collectors.toList());
  }

  List<SubscriptionRecord> subscriptionsOf(String consumer) {
    return subscriptions(subscription -> subscription.consumers.contains(consumer));
  }

  /** Those of the note's subscriptions that still exist. */
  List<SubscriptionRecord> subscriptionsOf(Note note) {
    return subscriptions(subscription -> note.covers(subscription.topic, subscription.madeMs));
  }

  /** Whether the consumer of a timeout's note lacks any of the subscriptions that it had. */
  boolean hasTaken(Note note) {
    return !Keeper.topics(subscriptionsOf(note.consumer()))
        .containsAll(note.subscriptions.keySet());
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

  Optional<Note> newest(Note.Kind kind, SubscriptionRecord subscription) {
    return newest(kind, subscription.topic, subscription.madeMs);
  }

  public Optional<HistoryRequest> historyAsked(String topic) {
    return subscription(topic)
        .flatMap(subscription -> newest(Note.Kind.HISTORY, subscription))
        .map(Note::request);
  }

  /** Whether there is such a subscription, and it has no consumer. */
  public boolean isUnattended(String topic) {
    return subscription(topic).filter(SubscriptionRecord::isUnattended).isPresent();
  }

  /** Whether the subscription's end, if it comes now, is an expiry. */
  public boolean isExpiring(String topic) {
    return subscription(topic)
        .filter(SubscriptionRecord::isUnattended)
        .flatMap(subscription -> newest(Note.Kind.EXPIRED, subscription))
        .isPresent();
  }
}
