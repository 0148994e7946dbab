package io.weir;

import java.util.OptionalLong;

/** How a lag has changed over the last minute or so. */
public final class Trend extends Fields {
  // Generated from the Rust source by `make generated`.
  static final int WORDS = 6;

  /** Returns the verdict. */
  public Direction direction() {
    return Direction.of(word(0));
  }

  /** Returns the lag now, less the lag at the start. */
  public long change() {
    return word(1);
  }

  /** Returns how long ago the start was. */
  public long overMillis() {
    return word(2);
  }

  /** Returns the change in entries per second. */
  public double perSecond() {
    return Double.longBitsToDouble(word(3));
  }

  /** Returns when the lag will be 0 at this rate; empty if it is not shrinking. */
  public OptionalLong catchUpMillis() {
    return word(4) == 0 ? OptionalLong.empty() : OptionalLong.of(word(5));
  }
  // End of the generated code.

  Trend(Fields fields) {
    super(fields);
  }
}
