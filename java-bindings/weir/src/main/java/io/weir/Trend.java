package io.weir;

import java.util.Optional;
import java.util.OptionalLong;

/** How a lag has changed over the last minute or so. */
public final class Trend {
  private final long[] words;
  private final int start;

  private Trend(long[] words, int start) {
    this.words = words;
    this.start = start;
  }

  static Optional<Trend> at(long[] words, int start) {
    return words[start] == Native.NONE ? Optional.empty() : Optional.of(new Trend(words, start));
  }

  /** Returns the verdict. */
  public Direction direction() {
    return Direction.NUMBERS.of(words[start]);
  }

  /** Returns the lag now, less the lag at the start. */
  public long change() {
    return words[start + 1];
  }

  /** Returns how long ago the start was. */
  public long overMillis() {
    return words[start + 2];
  }

  /** Returns the change in entries per second. */
  public double perSecond() {
    return change() * 1000.0 / overMillis();
  }

  /** Returns when the lag will be 0 at this rate; empty if it is not shrinking. */
  public OptionalLong catchUpMillis() {
    return Arguments.optional(words[start + 3]);
  }
}
