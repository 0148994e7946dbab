package io.weir;

import static io.weir.Arguments.present;

import java.util.Optional;

/**
 * The losses that the host has {@linkplain Broker#reportLoss reported} of a Region, a topic or a
 * group. Immutable.
 */
public final class Losses {
  private static final int BY_CAUSE = 4;

  private final long[] words;
  private final int start;
  private final long unacknowledged;

  Losses(long[] words, int start, long unacknowledged) {
    this.unacknowledged = unacknowledged;
    this.words = words;
    this.start = start;
  }

  /** Returns how many losses were reported. It is 0 only if nothing is known to be lost. */
  public long reports() {
    return words[start];
  }

  /** Returns how many of those were of an unknown size, and so are in no count of entries. */
  public long uncounted() {
    return words[start + 1];
  }

  /** Returns the cause of the latest. */
  public Optional<LossCause> lastCause() {
    return LossCause.NUMBERS.optional(words[start + 2]);
  }

  /** Returns how many entries were lost, whatever the cause. */
  public long entries() {
    return words[start + 3];
  }

  /** Returns how many entries were lost to this cause. */
  public long entries(LossCause cause) {
    int number = present(cause, "the cause").number();
    return number < 0 ? 0 : words[start + BY_CAUSE + number];
  }

  /** Returns how many losses were reported after the last {@link Broker#acknowledgeLosses}. */
  public long unacknowledged() {
    return unacknowledged;
  }
}
