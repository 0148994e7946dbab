package io.weir.iotdb.replica;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * Which of its peers' entries a replica may still get.
 *
 * <p>A peer has a few batches under way at once, and repeats each that fails on a timer of its own.
 * So after a restart or a pause a replica can apply an entry before an earlier one.
 */
public final class Sendings {
  private final Map<Integer, Deque<Long>> recentByNode = new HashMap<>();
  private final Map<Integer, Long> finalByNode = new HashMap<>();

  /**
   * A batch that begins with that number arrives, of which the node has so many under way at most.
   */
  public synchronized void arrives(int node, long first, int window) {
    Deque<Long> recent = recentByNode.computeIfAbsent(node, key -> new ArrayDeque<>());
    if (recent.isEmpty() || first > recent.getLast()) {
      recent.add(first);
      if (recent.size() >= window) {
        finalByNode.put(node, recent.remove() - 1);
      }
    }
  }

  /** The node has nothing under way, except perhaps the entry that it names as its last. */
  public synchronized void isIdle(int node, long last) {
    recentByNode.remove(node);
    finalByNode.put(node, last - 1);
  }

  /** Whether each of the node's entries up to that number is applied, or will never come. */
  public synchronized boolean isFinal(int node, long number) {
    return number <= finalByNode.getOrDefault(node, 0L);
  }
}
