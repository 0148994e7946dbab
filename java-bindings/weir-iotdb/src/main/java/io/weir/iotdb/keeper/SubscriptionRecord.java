package io.weir.iotdb.keeper;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One subscription in a group's {@link GroupRecord}. */
public final class SubscriptionRecord {
  /** In place of the time of a subscription with no keeper, which a timeout may have ended. */
  static final long UNKEPT = -1;

  final String topic;
  final TopicKind kind;
  final long madeMs;
  final boolean kept;

  /** The users' own. */
  final Set<String> consumers = new TreeSet<>();

  public SubscriptionRecord(String topic, TopicKind kind, long madeMs, Set<String> subscribers) {
    this.topic = topic;
    this.kind = kind;
    this.madeMs = madeMs;
    this.kept = subscribers.contains(GroupRecord.KEEPER);
    subscribers.stream().filter(id -> !GroupRecord.isReserved(id)).forEach(consumers::add);
  }

  boolean lacksKeeper() {
    return !kept && kind != TopicKind.SNAPSHOT;
  }

  boolean isUnattended() {
    return kept && consumers.isEmpty();
  }

  /** The form in which a {@link Note} names subscriptions. */
  static Map<String, Long> byTopic(Collection<SubscriptionRecord> subscriptions) {
    return subscriptions.stream()
        .collect(
            Collectors.toMap(
                subscription -> subscription.topic, subscription -> subscription.madeMs));
  }

  /** The same, for what a consumer had when it was removed. */
  static Map<String, Long> claims(Collection<SubscriptionRecord> subscriptions) {
    return subscriptions.stream()
        .collect(
            Collectors.toMap(
                subscription -> subscription.topic,
                subscription -> subscription.kept ? subscription.madeMs : UNKEPT));
  }
}
