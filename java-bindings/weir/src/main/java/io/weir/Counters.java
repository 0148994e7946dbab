package io.weir;

/** Totals since a group was opened. Immutable. */
public final class Counters extends Fields {
  // Generated from the Rust source by `make generated`.
  static final int WORDS = 9;

  /** Returns the number of polls begun. */
  public long polls() {
    return word(0);
  }

  /** Returns the number of events put into responses. */
  public long deliveries() {
    return word(1);
  }

  /** Returns the number of events that did not fit a response, or were handed back. */
  public long deferrals() {
    return word(2);
  }

  /** Returns the number of Regions that went from one consumer to another. */
  public long moves() {
    return word(3);
  }

  /** Returns the number of consumers that lost topics without leaving in good order. */
  public long evictions() {
    return word(4);
  }

  /** Returns the number of nacks and expired leases in built-in queues. */
  public long failures() {
    return word(5);
  }

  /** Returns the number of events parked. */
  public long parked() {
    return word(6);
  }

  /** Returns the number of events discarded after their last attempt, or on the host's word. */
  public long discarded() {
    return word(7);
  }

  /** Returns the number of notices dropped because too many were unread. */
  public long noticesDropped() {
    return word(8);
  }
  // End of the generated code.

  Counters(Fields fields) {
    super(fields);
  }
}
