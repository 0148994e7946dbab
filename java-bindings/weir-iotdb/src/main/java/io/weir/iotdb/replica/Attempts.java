package io.weir.iotdb.replica;

import java.util.HashMap;
import java.util.Map;

/**
 * A stretch of a node's own writes, in the order of its WAL. A write that fails leaves its number
 * to the next, so of those with one number only the last can have succeeded.
 */
public final class Attempts {
  /** Of the first number, whose attempts may begin before the stretch, and of each reused one. */
  private final Map<Long, Long> lastTimeByNumber = new HashMap<>();

  private long lastNumber = -1;
  private long lastTimeMs;

  /** Takes the next fragment. Those of one write have one time. */
  public void add(long number, long timeMs) {
    if (lastNumber < 0 || (number == lastNumber && timeMs != lastTimeMs)) {
      lastTimeByNumber.put(number, timeMs);
    }
    lastNumber = number;
    lastTimeMs = timeMs;
  }

  /** Whether a later number shows that the stretch has the last attempt at that one. */
  public boolean goesPast(long number) {
    return lastNumber > number;
  }

  public boolean hasLater(long number, long timeMs) {
    return lastTimeByNumber.getOrDefault(number, timeMs) > timeMs;
  }
}
