package io.weir.iotdb.ops.report;

import io.weir.Health;
import io.weir.iotdb.broker.Subscription;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Which subscriptions have no consumer at one moment, and when the others last had none. The core
 * counts that time towards a stall, but no consumer is to blame for it.
 */
public final class Attendance {
  static final Attendance NONE = new Attendance(0);

  private final long nowMs;
  private final Map<String, Map<String, Subscription>> unattendedByGroup = new HashMap<>();
  private final Map<List<String>, Long> lastUnattendedMs = new HashMap<>();

  private Attendance(long nowMs) {
    this.nowMs = nowMs;
  }

  Attendance then(List<Subscription> all, long laterMs) {
    Attendance next = new Attendance(laterMs);
    for (Subscription one : all) {
      List<String> key = Arrays.asList(one.group(), one.topic());
      if (one.unattendedMs().isPresent()) {
        next.unattendedByGroup
            .computeIfAbsent(one.group(), any -> new HashMap<>())
            .put(one.topic(), one);
        next.lastUnattendedMs.put(key, laterMs);
      } else if (lastUnattendedMs.containsKey(key)) {
        next.lastUnattendedMs.put(key, lastUnattendedMs.get(key));
      }
    }
    return next;
  }

  Set<String> unattendedGroups() {
    return unattendedByGroup.keySet();
  }

  /** The group's subscriptions that have no consumer, by topic. */
  Map<String, Subscription> unattended(String group) {
    return unattendedByGroup.getOrDefault(group, Collections.emptyMap());
  }

  RegionStatus statusOf(String group, String topic, Health health, LongSupplier stallTimeoutMs) {
    boolean waits = health == Health.CATCHING_UP || health == Health.STALLED;
    if (waits && unattended(group).containsKey(topic)) {
      return RegionStatus.UNATTENDED;
    }
    Long lastMs = lastUnattendedMs.get(Arrays.asList(group, topic));
    return health == Health.STALLED
            && lastMs != null
            && nowMs - lastMs <= stallTimeoutMs.getAsLong()
        ? RegionStatus.CATCHING_UP
        : RegionStatus.of(health.name());
  }
}
