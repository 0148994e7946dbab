package io.weir;

/** The verdict on a queue. */
public enum Health {
  /** This node does not lead the Region. */
  INACTIVE,
  /** Nothing is unsettled. */
  CAUGHT_UP,
  /** Work is waiting, or may be, and the stall timeout has not passed. */
  CATCHING_UP,
  /** Work has waited without progress for longer than the stall timeout. */
  STALLED,
  /** The next event is larger than anyone who may take it can accept. */
  BLOCKED,
  /** One that a later native library gives, and this jar does not know. */
  UNKNOWN;

  static final Numbered<Health> NUMBERS = new Numbered<>(Health.class);
}
