package io.weir;

/** Totals since a group was opened. Immutable. */
public final class Counters {
  private final long[] words;

  Counters(long[] words) {
    this.words = words;
  }

  /** Returns the number of polls begun. */
  public long polls() {
    return words[0];
  }

  /** Returns the number of events put into responses. */
  public long deliveries() {
    return words[1];
  }

  /** Returns the number of events that did not fit a response, or were handed back. */
  public long deferrals() {
    return words[2];
  }

  /** Returns the number of Regions that went from one consumer to another. */
  public long moves() {
    return words[3];
  }

  /** Returns the number of consumers that lost topics without leaving in good order. */
  public long evictions() {
    return words[4];
  }

  /** Returns the number of nacks and expired leases in built-in queues. */
  public long failures() {
    return words[5];
  }

  /** Returns the number of events parked. */
  public long parked() {
    return words[6];
  }

  /** Returns the number of events discarded after their last attempt, or on the host's word. */
  public long discarded() {
    return words[7];
  }

  /** Returns the number of notices dropped because too many were unread. */
  public long noticesDropped() {
    return words[8];
  }
}
