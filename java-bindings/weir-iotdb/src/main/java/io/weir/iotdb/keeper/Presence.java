package io.weir.iotdb.keeper;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * When this node last heard of each consumer, and what the consumer believes it is subscribed to.
 *
 * <p>Its time runs only while the node does: a node that was frozen could hear nobody.
 */
final class Presence {
  private static final long LONGEST_TICK_MS = 2000;

  /** A node without the agent times a consumer out in two steps: its topics, then itself. */
  private static final long BETWEEN_STEPS_MS = 10_000;

  private static final long REMEMBERED_MS = TimeUnit.HOURS.toMillis(1);

  private final Map<List<String>, Trace> traces = new ConcurrentHashMap<>();
  private volatile long awakeMs;

  private static final class Trace {
    /** Null if the consumer has not been heard since this node started. */
    volatile Caller caller;

    volatile long heardMs;
    volatile boolean enrolled;
    volatile Map<String, Long> subscriptions = Collections.emptyMap();
    volatile Map<String, Long> justLeft = Collections.emptyMap();
    volatile long leftMs;
    volatile Map<String, Long> taken = Collections.emptyMap();

    synchronized void addTaken(Map<String, Long> more) {
      Map<String, Long> all = new HashMap<>(taken);
      all.putAll(more);
      taken = all;
    }

    synchronized void forgetTaken(Set<String> topics) {
      Map<String, Long> rest = new HashMap<>(taken);
      rest.keySet().removeAll(topics);
      taken = rest;
    }
  }

  void tick(long elapsedMs) {
    long now = awakeMs + Math.max(0, Math.min(elapsedMs, LONGEST_TICK_MS));
    awakeMs = now;
    traces.values().removeIf(trace -> !trace.enrolled && now - trace.heardMs > REMEMBERED_MS);
  }

  private Trace trace(String group, String consumer) {
    return traces.computeIfAbsent(
        Arrays.asList(group, consumer),
        key -> {
          Trace trace = new Trace();
          trace.heardMs = awakeMs;
          return trace;
        });
  }

  void heard(Caller caller) {
    Trace trace = trace(caller.group, caller.id);
    Caller before = trace.caller;
    if (before == null || !before.instance.equals(caller.instance)) {
      trace.taken = Collections.emptyMap();
    }
    trace.caller = caller;
    trace.heardMs = awakeMs;
  }

  void follow(GroupRecord before, GroupRecord now) {
    for (String consumer : now.members.keySet()) {
      Trace trace = trace(now.group, consumer);
      if (!trace.enrolled) {
        trace.enrolled = true;
        trace.heardMs = awakeMs;
      }
      Map<String, Long> subscriptions = SubscriptionRecord.claims(now.subscriptionsOf(consumer));
      if (subscriptions.isEmpty() && !trace.subscriptions.isEmpty()) {
        trace.justLeft = trace.subscriptions;
        trace.leftMs = awakeMs;
      }
      trace.subscriptions = subscriptions;
      trace.forgetTaken(subscriptions.keySet());
    }
    before.members.keySet().stream()
        .filter(consumer -> !now.members.containsKey(consumer))
        .forEach(consumer -> removed(trace(now.group, consumer)));
  }

  private void removed(Trace trace) {
    trace.addTaken(
        trace.subscriptions.isEmpty() && awakeMs - trace.leftMs <= BETWEEN_STEPS_MS
            ? trace.justLeft
            : trace.subscriptions);
    trace.subscriptions = Collections.emptyMap();
    trace.justLeft = Collections.emptyMap();
    trace.enrolled = false;
  }

  /** The subscriptions that the consumer had when it was removed from its group. */
  Map<String, Long> takenFrom(Caller caller) {
    return trace(caller.group, caller.id).taken;
  }

  void restored(Caller caller, Set<String> topics) {
    trace(caller.group, caller.id).forgetTaken(topics);
  }

  Optional<Caller> lastCaller(String group, String consumer) {
    return Optional.ofNullable(trace(group, consumer).caller);
  }

  long silentMs(String group, String consumer) {
    return awakeMs - trace(group, consumer).heardMs;
  }
}
