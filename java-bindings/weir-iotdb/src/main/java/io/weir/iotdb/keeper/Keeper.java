package io.weir.iotdb.keeper;

import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gives subscriptions their keeper, and takes it away when a user asks for their end.
 *
 * <p>The keeper follows the first consumer, since a pipe reads with the rights of whoever made it.
 * Until then that consumer holds the subscription, also through a crash, and it cannot leave before
 * {@link #keep} has succeeded.
 */
public final class Keeper {
  private static final int LOCKS = 64;

  private final Registry registry;
  private final KnownGroups known;
  private final Object[] locks = Stream.generate(Object::new).limit(LOCKS).toArray();

  /** Changes to one group. */
  interface Change {
    void make(GroupRecord record) throws IOException;
  }

  public Keeper(Registry registry, KnownGroups known) {
    this.registry = registry;
    this.known = known;
  }

  /** Makes the changes on what the ConfigNode has now, and beside no others from this node. */
  void change(String group, Change change) throws IOException {
    synchronized (locks[Math.floorMod(group.hashCode(), LOCKS)]) {
      change.make(registry.record(group));
    }
  }

  /** Those of the topics to which the group has no subscription yet. */
  public Set<String> newAmong(String group, Set<String> topics) {
    GroupRecord record = known.record(group);
    return topics.stream()
        .filter(topic -> !record.subscription(topic).isPresent())
        .collect(Collectors.toSet());
  }

  public Set<String> topicsOf(String group, String consumer) {
    return topics(known.record(group).subscriptionsOf(consumer));
  }

  /** Makes all of the group's subscriptions durable. Those to {@code newTopics} were just made. */
  public void keep(String group, Set<String> newTopics) throws IOException {
    change(
        group,
        record -> {
          adopt(record, newTopics);
          for (Note note : record.notes(note -> isOutdated(note, record))) {
            registry.remove(record, note.id);
          }
        });
  }

  /** Whether a note says that nobody attends a subscription, and somebody has since. */
  boolean isOutdated(Note note, GroupRecord record) {
    return (note.kind == Note.Kind.UNATTENDED || note.kind == Note.Kind.EXPIRED)
        && record.subscriptionsOf(note).stream()
            .anyMatch(subscription -> known.isOutdated(note, record, subscription));
  }

  void adopt(GroupRecord record, Set<String> newTopics) throws IOException {
    List<SubscriptionRecord> fromBeginning =
        record.subscriptions(
            subscription ->
                subscription.kind == TopicKind.INCREMENTAL
                    && (newTopics.contains(subscription.topic)
                        || wasInterrupted(record, subscription))
                    && known.settings.startsFromBeginning(record.group, subscription.topic)
                    && !record.historyAsked(subscription.topic).isPresent());
    if (!fromBeginning.isEmpty()) {
      // Two nodes that do this at once make the same request.
      long id =
          fromBeginning.stream().mapToLong(subscription -> subscription.madeMs).max().getAsLong();
      write(record, Note.history(id, SubscriptionRecord.byTopic(fromBeginning), Long.MIN_VALUE));
    }

    List<SubscriptionRecord> unkept = record.subscriptions(SubscriptionRecord::lacksKeeper);
    if (unkept.isEmpty()) {
      return;
    }
    if (!record.hasKeeper) {
      Map<String, String> attributes = new HashMap<>();
      Member.mark(attributes, record.isGenerated);
      registry.add(record, GroupRecord.KEEPER, attributes);
    }
    registry.subscribe(record, GroupRecord.KEEPER, topics(unkept));

    // If one was dropped just before, the keeper has made it anew.
    Map<String, Long> made = SubscriptionRecord.byTopic(unkept);
    GroupRecord after = registry.record(record.group);
    release(
        after,
        after.subscriptions(
            subscription ->
                made.getOrDefault(subscription.topic, subscription.madeMs) != subscription.madeMs));
  }

  /** Whether it was made through the agent, which then failed to add the keeper. */
  private static boolean wasInterrupted(GroupRecord record, SubscriptionRecord subscription) {
    return subscription.lacksKeeper()
        && subscription.consumers.stream().allMatch(id -> record.members.get(id).cameThroughAgent);
  }

  /** A consumer has unsubscribed from those topics. That ends the ones of which it was the last. */
  public void unsubscribed(String group, Set<String> topics) throws IOException {
    if (!topics.isEmpty()) {
      change(
          group,
          record ->
              release(
                  record,
                  record.subscriptions(subscription -> topics.contains(subscription.topic))));
    }
  }

  /** A consumer of those topics has closed. Nobody would come back to a generated group. */
  public void closed(String group, Set<String> topics) throws IOException {
    if (known.record(group).isGenerated) {
      unsubscribed(group, topics);
    }
  }

  /** Ends a subscription that has no consumer. */
  public void end(String group, String topic) throws IOException {
    registry.askPeers();
    change(
        group,
        record -> {
          SubscriptionRecord subscription = require(record, topic);
          if (!subscription.isUnattended()) {
            throw new IOException(name(record, topic) + " has a consumer");
          }
          release(record, Collections.singleton(subscription));
        });
  }

  /** Ends all subscriptions to a topic, unless one of them has a consumer. */
  public void endAll(String topic, boolean tableModel) throws IOException {
    List<GroupRecord> records =
        registry.records().stream()
            .filter(
                record -> record.tableModel == tableModel && record.subscription(topic).isPresent())
            .collect(Collectors.toList());
    if (records.stream().allMatch(record -> record.isUnattended(topic))) {
      for (GroupRecord record : records) {
        end(record.group, topic);
        Log.info(name(record, topic) + " had no consumer, and has ended with its topic");
      }
    }
  }

  public void replay(String group, String topic, long from) throws IOException {
    registry.askPeers();
    change(
        group,
        record -> {
          SubscriptionRecord subscription = require(record, topic);
          long last =
              record.historyAsked(topic).map(HistoryRequest::id).orElse(subscription.madeMs);
          long id = Math.max(known.nowMs(), last + 1);
          write(
              record,
              Note.history(
                  id, SubscriptionRecord.byTopic(Collections.singleton(subscription)), from));
        });
  }

  private static SubscriptionRecord require(GroupRecord record, String topic) throws IOException {
    return record
        .subscription(topic)
        .orElseThrow(() -> new IOException(name(record, topic) + " does not exist"));
  }

  /** Only the keeper is unsubscribed, so a consumer that has just come keeps the subscription. */
  void release(GroupRecord record, Collection<SubscriptionRecord> subscriptions)
      throws IOException {
    Set<String> topics =
        topics(
            subscriptions.stream()
                .filter(SubscriptionRecord::isUnattended)
                .collect(Collectors.toList()));
    if (!topics.isEmpty()) {
      registry.unsubscribe(record, GroupRecord.KEEPER, topics);
    }
  }

  void write(GroupRecord record, Note note) throws IOException {
    registry.add(record, note.id, note.attributes);
  }

  static Set<String> topics(Collection<SubscriptionRecord> subscriptions) {
    return SubscriptionRecord.byTopic(subscriptions).keySet();
  }

  static String name(GroupRecord record, String topic) {
    return "the subscription of group " + Log.quote(record.group) + " to " + Log.quote(topic);
  }
}
