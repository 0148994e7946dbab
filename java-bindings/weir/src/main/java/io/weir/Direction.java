package io.weir;

/** Which way a lag has gone over the last minute or so. */
public enum Direction {
  // Generated from the Rust source by `make generated`.
  /** It is as it was, or goes up and down. */
  STEADY(0),
  /** It has shrunk. */
  CATCHING_UP(1),
  /** It has kept growing. */
  FALLING_BEHIND(2);

  private static final Direction[] ALL = values();

  final int number;

  Direction(int number) {
    this.number = number;
  }

  static Direction of(long number) {
    return ALL[(int) number - ALL[0].number];
  }
  // End of the generated code.
}
