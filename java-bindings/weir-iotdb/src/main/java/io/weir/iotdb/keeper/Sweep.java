package io.weir.iotdb.keeper;

import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Does what no request asks for: it adds missing keepers, removes dead consumers, ends expired
 * subscriptions, and clears away what is no longer needed.
 *
 * <p>Of the nodes with the agent, the one with the least id does that, while all nodes are up.
 */
public final class Sweep {
  public static final long PERIOD_MS = 500;

  /** Rounds to sit out when the work is another node's, or the others do not agree to it. */
  private static final int PAUSE_ROUNDS = 4;

  private static final int MOST_TIMED_OUT = 100;

  /** For how long a consumer is awaited whose subscriptions have all ended. */
  private static final long AWAITED_MS = TimeUnit.DAYS.toMillis(14);

  private final Registry registry;
  private final KnownGroups known;
  private final Keeper keeper;
  private final ReturningConsumers returning;

  private Set<String> untidyBefore = Collections.emptySet();
  private int pause;

  public Sweep(Registry registry, KnownGroups known, Keeper keeper, ReturningConsumers returning) {
    this.registry = registry;
    this.known = known;
    this.keeper = keeper;
    this.returning = returning;
  }

  /** A group is left alone for one round, since a request may be at work on it. */
  public void round() throws IOException {
    known.tick();
    Set<String> untidy =
        known.records().stream()
            .filter(record -> isUntidy(record) || !known.overdue(record).isEmpty())
            .map(GroupRecord::group)
            .collect(Collectors.toSet());
    Set<String> due = new HashSet<>(untidy);
    due.retainAll(untidyBefore);
    untidyBefore = untidy;
    if (pause > 0) {
      pause--;
    } else if (!due.isEmpty()) {
      pause = PAUSE_ROUNDS;
      sweep(due);
    }
  }

  private void sweep(Set<String> groups) throws IOException {
    Map<Integer, Set<String>> peers = registry.askPeers();
    if (peers.keySet().stream().anyMatch(peer -> peer < registry.nodeId())) {
      return;
    }
    IOException failure = null;
    for (String group : groups) {
      try {
        if (isUntidy(known.record(group)) || !agreed(known.record(group), peers).isEmpty()) {
          keeper.change(group, record -> sweep(record, agreed(record, peers)));
        }
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private Set<String> agreed(GroupRecord record, Map<Integer, Set<String>> peers) {
    Set<String> overdue = known.overdue(record);
    peers.values().forEach(overdue::retainAll);
    return overdue;
  }

  private boolean isUntidy(GroupRecord record) {
    return !record.subscriptions(SubscriptionRecord::lacksKeeper).isEmpty()
        || !undated(record).isEmpty()
        || !spent(record).isEmpty()
        || hasIdleKeeper(record);
  }

  private void sweep(GroupRecord record, Set<String> overdue) throws IOException {
    if (isUntidy(record) || !overdue.isEmpty()) {
      pause = 0;
    }
    keeper.adopt(record, Collections.emptySet());
    if (!undated(record).isEmpty()) {
      keeper.write(
          record,
          Note.of(
              Note.Kind.UNATTENDED, known.nowMs(), SubscriptionRecord.byTopic(undated(record))));
    }
    for (Note note : spent(record)) {
      registry.remove(record, note.id);
    }
    for (String consumer : record.members.keySet()) {
      if (overdue.contains(KnownGroups.consumerKey(record, consumer))) {
        timeOut(record, consumer);
      }
    }
    expire(
        record,
        record.subscriptions(
            subscription -> overdue.contains(KnownGroups.subscriptionKey(record, subscription))));
    if (hasIdleKeeper(record)) {
      registry.remove(record, GroupRecord.KEEPER);
    }
  }

  /** The subscriptions without a consumer of which no note says since when. */
  private List<SubscriptionRecord> undated(GroupRecord record) {
    return record.subscriptions(
        subscription ->
            subscription.isUnattended()
                && record
                    .newest(Note.Kind.UNATTENDED, subscription)
                    .map(note -> keeper.isOutdated(note, record))
                    .orElse(true));
  }

  private static boolean hasIdleKeeper(GroupRecord record) {
    return record.hasKeeper && record.members.isEmpty() && record.subscriptions().isEmpty();
  }

  private void timeOut(GroupRecord record, String consumer) throws IOException {
    List<SubscriptionRecord> subscriptions = record.subscriptionsOf(consumer);
    if (!subscriptions.isEmpty()) {
      Optional<String> instance =
          known.presence.lastCaller(record.group, consumer).map(caller -> caller.instance);
      keeper.write(
          record,
          Note.timedOut(
              known.nowMs(), SubscriptionRecord.claims(subscriptions), consumer, instance));
    }
    // Removing a consumer would end these too, and leave their pipes behind.
    subscriptions.removeIf(subscription -> subscription.kind != TopicKind.SNAPSHOT);
    if (!subscriptions.isEmpty()) {
      registry.unsubscribe(record, consumer, Keeper.topics(subscriptions));
    }
    registry.remove(record, consumer);
    Log.warn(name(record, consumer) + " has timed out: no DataNode has heard of it");
  }

  private void expire(GroupRecord record, List<SubscriptionRecord> subscriptions)
      throws IOException {
    if (!subscriptions.isEmpty()) {
      keeper.write(
          record,
          Note.of(Note.Kind.EXPIRED, known.nowMs(), SubscriptionRecord.byTopic(subscriptions)));
      keeper.release(record, subscriptions);
      for (SubscriptionRecord subscription : subscriptions) {
        Log.warn(
            Keeper.name(record, subscription.topic)
                + " has expired: it had no consumer for subscription-expiry-ms");
      }
    }
  }

  private List<Note> spent(GroupRecord record) {
    List<Note> awaiting =
        record
            .notes(note -> note.kind == Note.Kind.TIMED_OUT && isStillAwaited(note, record))
            .stream()
            .limit(MOST_TIMED_OUT)
            .collect(Collectors.toList());
    return record.notes(
        note ->
            keeper.isOutdated(note, record)
                || !(note.kind == Note.Kind.TIMED_OUT
                    ? awaiting.contains(note)
                    : isInForce(note, record) || explainsEnd(note, awaiting)));
  }

  private boolean isStillAwaited(Note note, GroupRecord record) {
    return record.hasTaken(note)
        && (!record.subscriptionsOf(note).isEmpty()
            || (known.nowMs() - note.atMs < AWAITED_MS
                && !returning.owed(record, record.tableModel, note.subscriptions).isEmpty()));
  }

  private static boolean isInForce(Note note, GroupRecord record) {
    return record.subscriptionsOf(note).stream()
        .anyMatch(subscription -> record.newest(note.kind, subscription).get().id.equals(note.id));
  }

  /** A consumer that returns is subscribed anew after an expiry, and not after a user's end. */
  private static boolean explainsEnd(Note note, List<Note> awaiting) {
    return note.kind == Note.Kind.EXPIRED
        && awaiting.stream()
            .flatMap(one -> one.subscriptions.entrySet().stream())
            .anyMatch(made -> note.covers(made.getKey(), made.getValue()));
  }

  static String name(GroupRecord record, String consumer) {
    return "consumer " + Log.quote(consumer) + " of group " + Log.quote(record.group);
  }
}
