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
  private final Watch watch;
  private final Keeper keeper;
  private final Returns returns;

  private Set<String> untidyBefore = Collections.emptySet();
  private int pause;

  public Sweep(Registry registry, Watch watch, Keeper keeper, Returns returns) {
    this.registry = registry;
    this.watch = watch;
    this.keeper = keeper;
    this.returns = returns;
  }

  /** A group is left alone for one round, since a request may be at work on it. */
  public void round() throws IOException {
    watch.tick();
    Set<String> untidy =
        watch.rolls().stream()
            .filter(roll -> isUntidy(roll) || !watch.overdue(roll).isEmpty())
            .map(Roll::group)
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
        if (isUntidy(watch.roll(group)) || !agreed(watch.roll(group), peers).isEmpty()) {
          keeper.change(group, roll -> sweep(roll, agreed(roll, peers)));
        }
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private Set<String> agreed(Roll roll, Map<Integer, Set<String>> peers) {
    Set<String> overdue = watch.overdue(roll);
    peers.values().forEach(overdue::retainAll);
    return overdue;
  }

  private boolean isUntidy(Roll roll) {
    return !roll.lines(Line::lacksKeeper).isEmpty()
        || !undated(roll).isEmpty()
        || !spent(roll).isEmpty()
        || hasIdleKeeper(roll);
  }

  private void sweep(Roll roll, Set<String> overdue) throws IOException {
    if (isUntidy(roll) || !overdue.isEmpty()) {
      pause = 0;
    }
    keeper.adopt(roll, Collections.emptySet());
    if (!undated(roll).isEmpty()) {
      keeper.write(roll, Note.of(Note.Kind.UNATTENDED, watch.nowMs(), Line.byTopic(undated(roll))));
    }
    for (Note note : spent(roll)) {
      registry.remove(roll, note.id);
    }
    for (String consumer : roll.members.keySet()) {
      if (overdue.contains(Watch.consumerKey(roll, consumer))) {
        timeOut(roll, consumer);
      }
    }
    expire(roll, roll.lines(line -> overdue.contains(Watch.subscriptionKey(roll, line))));
    if (hasIdleKeeper(roll)) {
      registry.remove(roll, Roll.KEEPER);
    }
  }

  /** The subscriptions without a consumer of which no note says since when. */
  private List<Line> undated(Roll roll) {
    return roll.lines(
        line ->
            line.isUnattended()
                && roll.newest(Note.Kind.UNATTENDED, line)
                    .map(note -> keeper.isOutdated(note, roll))
                    .orElse(true));
  }

  private static boolean hasIdleKeeper(Roll roll) {
    return roll.hasKeeper && roll.members.isEmpty() && roll.lines().isEmpty();
  }

  private void timeOut(Roll roll, String consumer) throws IOException {
    List<Line> lines = roll.linesOf(consumer);
    if (!lines.isEmpty()) {
      Optional<String> instance =
          watch.presence.lastCaller(roll.group, consumer).map(caller -> caller.instance);
      keeper.write(roll, Note.timedOut(watch.nowMs(), Line.claims(lines), consumer, instance));
    }
    // Removing a consumer would end these too, and leave their pipes behind.
    lines.removeIf(line -> line.kind != TopicKind.SNAPSHOT);
    if (!lines.isEmpty()) {
      registry.unsubscribe(roll, consumer, Keeper.topics(lines));
    }
    registry.remove(roll, consumer);
    Log.warn(name(roll, consumer) + " has timed out: no DataNode has heard of it");
  }

  private void expire(Roll roll, List<Line> lines) throws IOException {
    if (!lines.isEmpty()) {
      keeper.write(roll, Note.of(Note.Kind.EXPIRED, watch.nowMs(), Line.byTopic(lines)));
      keeper.release(roll, lines);
      for (Line line : lines) {
        Log.warn(
            Keeper.name(roll, line.topic)
                + " has expired: it had no consumer for subscription-expiry-ms");
      }
    }
  }

  private List<Note> spent(Roll roll) {
    List<Note> awaiting =
        roll.notes(note -> note.kind == Note.Kind.TIMED_OUT && isStillAwaited(note, roll)).stream()
            .limit(MOST_TIMED_OUT)
            .collect(Collectors.toList());
    return roll.notes(
        note ->
            keeper.isOutdated(note, roll)
                || !(note.kind == Note.Kind.TIMED_OUT
                    ? awaiting.contains(note)
                    : isInForce(note, roll) || explainsEnd(note, awaiting)));
  }

  private boolean isStillAwaited(Note note, Roll roll) {
    return !roll.linesOf(note).isEmpty()
        || (watch.nowMs() - note.atMs < AWAITED_MS
            && !returns.owed(roll, roll.tableModel, note.subscriptions).isEmpty());
  }

  private static boolean isInForce(Note note, Roll roll) {
    return roll.linesOf(note).stream()
        .anyMatch(line -> roll.newest(note.kind, line).get().id.equals(note.id));
  }

  /** A consumer that returns is subscribed anew after an expiry, and not after a user's end. */
  private static boolean explainsEnd(Note note, List<Note> awaiting) {
    return note.kind == Note.Kind.EXPIRED
        && awaiting.stream()
            .flatMap(one -> one.subscriptions.entrySet().stream())
            .anyMatch(made -> note.covers(made.getKey(), made.getValue()));
  }

  static String name(Roll roll, String consumer) {
    return "consumer " + Log.quote(consumer) + " of group " + Log.quote(roll.group);
  }
}
