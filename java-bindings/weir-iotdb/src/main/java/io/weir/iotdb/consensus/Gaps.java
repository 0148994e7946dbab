package io.weir.iotdb.consensus;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Counts the entries between a Region's committed progress and the oldest that its WAL has.
 *
 * <p>Each node numbers its own writes, so all figures are by writer. The count is the most that may
 * be lost: it includes entries that the topic's path leaves out.
 */
public final class Gaps {
  /** By writer, the last entry that has been counted. */
  private final Map<Integer, Long> counted = new HashMap<>();

  /**
   * Takes each writer's last committed entry and its first that can be read. A writer without a
   * commit may have written only before the subscription, so its gap is evidence of a loss only if
   * it is among the suspects.
   */
  public long count(Map<Integer, Long> committed, Map<Integer, Long> first, Set<Integer> suspects) {
    long entries = 0;
    boolean evident = false;
    for (Map.Entry<Integer, Long> start : first.entrySet()) {
      int writer = start.getKey();
      long passed = Math.max(committed.getOrDefault(writer, 0L), counted.getOrDefault(writer, 0L));
      long gap = Math.max(0, start.getValue() - 1 - passed);
      entries += gap;
      evident |= gap > 0 && (committed.containsKey(writer) || suspects.contains(writer));
    }
    if (!evident) {
      return 0;
    }
    first.forEach((writer, entry) -> counted.merge(writer, entry - 1, Math::max));
    return entries;
  }
}
