package io.weir.iotdb.keeper;

import io.weir.iotdb.broker.Subscription;
import io.weir.iotdb.support.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** What one node knows of all groups without asking, and what it finds overdue in them. */
public final class KnownGroups {
  /** Only a consumer that is still running can come back to a generated group. */
  private static final long GENERATED_EXPIRY_MS = TimeUnit.HOURS.toMillis(1);

  /**
   * After a start, consumers have this part of the expiry to show up. They could not while the node
   * was down, and left no trace if they came while the agent was out.
   */
  private static final int GRACE_DIVISOR = 10;

  final Presence presence = new Presence();
  final SubscriptionSettings settings;

  private final Clock clock;
  private final BooleanSupplier takesClients;
  private final Map<String, GroupRecord> records = new ConcurrentHashMap<>();

  /** When this node last saw a subscription with a consumer, by group and topic. */
  private final Map<List<String>, Long> attendedMs = new ConcurrentHashMap<>();

  private volatile long startedMs;
  private long tickedMs;

  public KnownGroups(SubscriptionSettings settings, Clock clock, BooleanSupplier takesClients) {
    this.takesClients = takesClients;
    this.settings = settings;
    this.clock = clock;
    this.startedMs = clock.wallMs();
    this.tickedMs = startedMs;
  }

  long nowMs() {
    return clock.wallMs();
  }

  /** A node's start can take long, and no consumer can show up until it is over. */
  void tick() {
    long now = nowMs();
    if (takesClients.getAsBoolean()) {
      presence.tick(now - tickedMs);
    } else {
      startedMs = now;
    }
    tickedMs = now;
  }

  /** Takes the node's new copy of a group. Calls for one group must not overlap. */
  public void follow(GroupRecord now) {
    GroupRecord before = record(now.group);
    for (SubscriptionRecord subscription : before.subscriptions()) {
      List<String> key = Arrays.asList(now.group, subscription.topic);
      if (!now.subscription(subscription.topic).isPresent()) {
        attendedMs.remove(key);
      } else if (!subscription.consumers.isEmpty()) {
        attendedMs.put(key, nowMs());
      }
    }
    presence.follow(before, now);
    if (now.members.isEmpty() && !now.hasKeeper && now.notes().isEmpty()) {
      records.remove(now.group);
    } else {
      records.put(now.group, now);
    }
  }

  public void heard(Caller caller) {
    presence.heard(caller);
  }

  public GroupRecord record(String group) {
    GroupRecord record = records.get(group);
    return record == null ? GroupRecord.empty(group) : record;
  }

  Collection<GroupRecord> records() {
    return records.values();
  }

  public List<Subscription> subscriptions() {
    List<Subscription> all = new ArrayList<>();
    records()
        .forEach(
            record ->
                record
                    .subscriptions()
                    .forEach(subscription -> all.add(describe(record, subscription))));
    return all;
  }

  private Subscription describe(GroupRecord record, SubscriptionRecord subscription) {
    return new Subscription(
        record.group,
        subscription.topic,
        subscription.kind == TopicKind.INCREMENTAL,
        new ArrayList<>(subscription.consumers),
        subscription.isUnattended()
            ? OptionalLong.of(unattendedMs(record, subscription))
            : OptionalLong.empty(),
        expiresInMs(record, subscription));
  }

  /** Whether the note is older than a consumer that this node has seen there. */
  boolean isOutdated(Note note, GroupRecord record, SubscriptionRecord subscription) {
    return !subscription.consumers.isEmpty()
        || attendedMs.getOrDefault(Arrays.asList(record.group, subscription.topic), Long.MIN_VALUE)
            > note.atMs;
  }

  private long unattendedMs(GroupRecord record, SubscriptionRecord subscription) {
    long attended =
        attendedMs.getOrDefault(Arrays.asList(record.group, subscription.topic), Long.MIN_VALUE);
    return record
        .newest(Note.Kind.UNATTENDED, subscription)
        .map(note -> Math.max(0, nowMs() - Math.max(note.atMs, attended)))
        .orElse(0L);
  }

  private OptionalLong expiresInMs(GroupRecord record, SubscriptionRecord subscription) {
    OptionalLong set = settings.expiryMs(record.group, subscription.topic);
    if (!subscription.isUnattended() || !(set.isPresent() || record.isGenerated)) {
      return OptionalLong.empty();
    }
    long expiry =
        Math.min(
            set.orElse(Long.MAX_VALUE), record.isGenerated ? GENERATED_EXPIRY_MS : Long.MAX_VALUE);
    long graceLeft = expiry / GRACE_DIVISOR - (nowMs() - startedMs);
    return OptionalLong.of(
        Math.max(0, Math.max(graceLeft, expiry - unattendedMs(record, subscription))));
  }

  /**
   * The consumers that have been silent here for too long, and the subscriptions that have expired
   * by this node's clock and settings. They go only if all nodes find so.
   */
  public Set<String> overdue() {
    Set<String> overdue = new HashSet<>();
    records().forEach(record -> overdue.addAll(overdue(record)));
    return overdue;
  }

  Set<String> overdue(GroupRecord record) {
    Set<String> overdue = new HashSet<>();
    record.members.forEach(
        (id, member) -> {
          long heartbeatMs =
              presence
                  .lastCaller(record.group, id)
                  .map(caller -> caller.heartbeatMs)
                  .orElse(member.heartbeatMs);
          if (presence.silentMs(record.group, id) > settings.timeoutMs(heartbeatMs)) {
            overdue.add(consumerKey(record, id));
          }
        });
    record
        .subscriptions(subscription -> expiresInMs(record, subscription).orElse(1) == 0)
        .forEach(subscription -> overdue.add(subscriptionKey(record, subscription)));
    return overdue;
  }

  static String consumerKey(GroupRecord record, String consumer) {
    return key("consumer", record, consumer);
  }

  static String subscriptionKey(GroupRecord record, SubscriptionRecord subscription) {
    return key("subscription", record, subscription.topic);
  }

  private static String key(String kind, GroupRecord record, String name) {
    return kind + " " + record.group.length() + " " + record.group + name;
  }
}
