package io.weir.iotdb.replica;

import java.util.TreeSet;

/**
 * The numbers that a replica has given its own writes since it started. A write that fails leaves
 * its number to the next.
 */
public final class OwnNumbers {
  /** Older numbers that were given twice are only known to lie in one range. */
  static final int REMEMBERED = 1024;

  private final TreeSet<Long> reused = new TreeSet<>();
  private long firstForgotten = Long.MAX_VALUE;
  private long lastForgotten;
  private long first = Long.MAX_VALUE;
  private long last;

  /** A write begins. */
  public synchronized void give(long number) {
    if (number == last && reused.add(number) && reused.size() > REMEMBERED) {
      lastForgotten = reused.pollFirst();
      firstForgotten = Math.min(firstForgotten, lastForgotten);
    }
    first = Math.min(first, number);
    last = number;
  }

  /** It is 0 before the first write. */
  public synchronized long last() {
    return last;
  }

  /** Whether neither that number nor a later one was given twice, even by an earlier process. */
  public synchronized boolean areUniqueFrom(long number) {
    return number > first && reused.ceiling(number) == null;
  }

  /**
   * Whether two writes of this process may have that number, now or later.
   *
   * @param lastUsed the number of the last write that has succeeded
   */
  public synchronized boolean mayBeShared(long number, long lastUsed) {
    return (number == last && number > lastUsed)
        || reused.contains(number)
        || (firstForgotten <= number && number <= lastForgotten);
  }
}
