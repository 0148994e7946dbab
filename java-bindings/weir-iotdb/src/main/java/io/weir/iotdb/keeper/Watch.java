package io.weir.iotdb.keeper;

import io.weir.iotdb.broker.Subscription;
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
import java.util.function.LongSupplier;

/** What one node knows of all groups without asking, and what it finds overdue in them. */
public final class Watch {
  /** Only a consumer that is still running can come back to a generated group. */
  private static final long GENERATED_EXPIRY_MS = TimeUnit.HOURS.toMillis(1);

  /**
   * After a start, consumers have this part of the expiry to show up. They could not while the node
   * was down, and left no trace if they came while the agent was out.
   */
  private static final int GRACE_DIVISOR = 10;

  final Presence presence = new Presence();
  final Terms terms;

  private final LongSupplier wallClockMs;
  private final Map<String, Roll> rolls = new ConcurrentHashMap<>();

  /** When this node last saw a subscription with a consumer, by group and topic. */
  private final Map<List<String>, Long> attendedMs = new ConcurrentHashMap<>();

  private final long startedMs;
  private long tickedMs;

  public Watch(Terms terms, LongSupplier wallClockMs) {
    this.terms = terms;
    this.wallClockMs = wallClockMs;
    this.startedMs = wallClockMs.getAsLong();
    this.tickedMs = startedMs;
  }

  long nowMs() {
    return wallClockMs.getAsLong();
  }

  void tick() {
    long now = nowMs();
    presence.tick(now - tickedMs);
    tickedMs = now;
  }

  /** Takes the node's new copy of a group. Calls for one group must not overlap. */
  public void follow(Roll now) {
    Roll before = roll(now.group);
    for (Line line : before.lines()) {
      List<String> key = Arrays.asList(now.group, line.topic);
      if (!now.line(line.topic).isPresent()) {
        attendedMs.remove(key);
      } else if (!line.consumers.isEmpty()) {
        attendedMs.put(key, nowMs());
      }
    }
    presence.follow(before, now);
    if (now.members.isEmpty() && !now.hasKeeper && now.notes().isEmpty()) {
      rolls.remove(now.group);
    } else {
      rolls.put(now.group, now);
    }
  }

  public void heard(Caller caller) {
    presence.heard(caller);
  }

  public Roll roll(String group) {
    Roll roll = rolls.get(group);
    return roll == null ? Roll.empty(group) : roll;
  }

  Collection<Roll> rolls() {
    return rolls.values();
  }

  public List<Subscription> subscriptions() {
    List<Subscription> all = new ArrayList<>();
    rolls().forEach(roll -> roll.lines().forEach(line -> all.add(describe(roll, line))));
    return all;
  }

  private Subscription describe(Roll roll, Line line) {
    return new Subscription(
        roll.group,
        line.topic,
        line.kind == TopicKind.INCREMENTAL,
        new ArrayList<>(line.consumers),
        line.isUnattended() ? OptionalLong.of(unattendedMs(roll, line)) : OptionalLong.empty(),
        expiresInMs(roll, line));
  }

  /** Whether the note is older than a consumer that this node has seen there. */
  boolean isOutdated(Note note, Roll roll, Line line) {
    return !line.consumers.isEmpty()
        || attendedMs.getOrDefault(Arrays.asList(roll.group, line.topic), Long.MIN_VALUE)
            > note.atMs;
  }

  private long unattendedMs(Roll roll, Line line) {
    long attended = attendedMs.getOrDefault(Arrays.asList(roll.group, line.topic), Long.MIN_VALUE);
    return roll.newest(Note.Kind.UNATTENDED, line)
        .map(note -> Math.max(0, nowMs() - Math.max(note.atMs, attended)))
        .orElse(0L);
  }

  private OptionalLong expiresInMs(Roll roll, Line line) {
    OptionalLong set = terms.expiryMs(roll.group, line.topic);
    if (!line.isUnattended() || !(set.isPresent() || roll.isGenerated)) {
      return OptionalLong.empty();
    }
    long expiry =
        Math.min(
            set.orElse(Long.MAX_VALUE), roll.isGenerated ? GENERATED_EXPIRY_MS : Long.MAX_VALUE);
    long graceLeft = expiry / GRACE_DIVISOR - (nowMs() - startedMs);
    return OptionalLong.of(Math.max(0, Math.max(graceLeft, expiry - unattendedMs(roll, line))));
  }

  /**
   * The consumers that have been silent here for too long, and the subscriptions that have expired
   * by this node's clock and settings. They go only if all nodes find so.
   */
  public Set<String> overdue() {
    Set<String> overdue = new HashSet<>();
    rolls().forEach(roll -> overdue.addAll(overdue(roll)));
    return overdue;
  }

  Set<String> overdue(Roll roll) {
    Set<String> overdue = new HashSet<>();
    roll.members.forEach(
        (id, member) -> {
          long heartbeatMs =
              presence
                  .lastCaller(roll.group, id)
                  .map(caller -> caller.heartbeatMs)
                  .orElse(member.heartbeatMs);
          if (presence.silentMs(roll.group, id) > terms.timeoutMs(heartbeatMs)) {
            overdue.add(consumerKey(roll, id));
          }
        });
    roll.lines(line -> expiresInMs(roll, line).orElse(1) == 0)
        .forEach(line -> overdue.add(subscriptionKey(roll, line)));
    return overdue;
  }

  static String consumerKey(Roll roll, String consumer) {
    return key("consumer", roll, consumer);
  }

  static String subscriptionKey(Roll roll, Line line) {
    return key("subscription", roll, line.topic);
  }

  private static String key(String kind, Roll roll, String name) {
    return kind + " " + roll.group.length() + " " + roll.group + name;
  }
}
