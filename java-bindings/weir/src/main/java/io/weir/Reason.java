package io.weir;

/** Why a response is empty, or holds no more. Where several apply, the most telling is given. */
public enum Reason {
  /** The consumer owns no Region of these topics, and none of them is shared. */
  OWNS_NOTHING,
  /** Its queues have nothing more. */
  CAUGHT_UP,
  /** A queue's remaining events are delivered and not yet settled. */
  IN_FLIGHT,
  /** A queue's remaining events are parked. */
  PARKED,
  /** A queue has lag, but the host has not made its next event ready. */
  NOT_READY,
  /** A queue's next event failed, and waits out its backoff or is left to another consumer. */
  BACKING_OFF,
  /** A Region's previous owner still holds events of it. */
  HANDOVER,
  /** A queue's next event is over this consumer's hard limit. */
  BLOCKED,
  /** The next event does not fit what is left of the budget. */
  BUDGET_FULL,
  /** The response has as many events as were asked for, in all or from one Region. */
  COUNT_LIMIT,
  /** The event is larger than the budget, or on its last attempt, so it travels alone. */
  ALONE,
  /** A queue's topic is paused. */
  PAUSED,
  /** A queue has as many events in flight as it may. */
  IN_FLIGHT_LIMIT,
  /** The response holds as much as its consumer can work through in the target time. */
  PACED,
  /** A topic is collecting joins, and has not assigned its Regions yet. */
  STARTING,
  /** The consumer let a lease end with nothing settled, so its peers have a topic for now. */
  SUSPENDED,
  /** One that a later native library gives, and this jar does not know. */
  UNKNOWN;

  static final Numbered<Reason> NUMBERS = new Numbered<>(Reason.class);
}
