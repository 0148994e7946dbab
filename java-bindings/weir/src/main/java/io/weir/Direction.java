package io.weir;

/** Which way a lag has gone over the last minute or so. */
public enum Direction {
  /** It is as it was, or goes up and down. */
  STEADY,
  /** It has shrunk. */
  CATCHING_UP,
  /** It has kept growing. */
  FALLING_BEHIND,
  /** One that a later native library gives, and this jar does not know. */
  UNKNOWN;

  static final Numbered<Direction> NUMBERS = new Numbered<>(Direction.class);
}
