package io.weir;

/** Why a response is empty, or holds no more. Where several apply, the most telling is given. */
public enum Reason {
  // Generated from the Rust source by `make generated`.
  /** The consumer owns no Region of these topics, and none of them is shared. */
  OWNS_NOTHING(0),
  /** Its queues have nothing more. */
  CAUGHT_UP(1),
  /** A queue's remaining events are delivered and not yet settled. */
  IN_FLIGHT(2),
  /** A queue's remaining events are parked. */
  PARKED(3),
  /** A queue has lag, but the host has not made its next event ready. */
  NOT_READY(4),
  /** A queue's next event failed, and waits out its backoff or is left to another consumer. */
  BACKING_OFF(5),
  /** A Region's previous owner still holds events of it. */
  HANDOVER(6),
  /** A queue's next event is over this consumer's hard limit. */
  BLOCKED(7),
  /** The next event does not fit what is left of the budget. */
  BUDGET_FULL(8),
  /** The response has as many events as were asked for, in all or from one Region. */
  COUNT_LIMIT(9),
  /** The event is larger than the budget, or on its last attempt, so it travels alone. */
  ALONE(10),
  /** A queue's topic is paused. */
  PAUSED(11),
  /** A queue has as many events in flight as it may. */
  IN_FLIGHT_LIMIT(12),
  /** The response holds as much as its consumer can work through in the target time. */
  PACED(13),
  /** A topic is collecting joins, and has not assigned its Regions yet. */
  STARTING(14),
  /** The consumer let a lease end with nothing settled, so its peers have a topic for now. */
  SUSPENDED(15),
  /** A queue's waiting events are of keys that other consumers have, or take first. */
  KEYS_HELD(16);

  private static final Reason[] ALL = values();

  final int number;

  Reason(int number) {
    this.number = number;
  }

  static Reason of(long number) {
    return ALL[(int) number - ALL[0].number];
  }
  // End of the generated code.
}
