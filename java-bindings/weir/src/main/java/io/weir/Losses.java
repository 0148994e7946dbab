package io.weir;

import static io.weir.Arguments.present;

import java.util.Optional;

/**
 * The losses that the host has {@linkplain Broker#reportLoss reported} of a Region, a topic or a
 * group. Immutable.
 */
public final class Losses extends Fields {
  // Generated from the Rust source by `make generated`.
  static final int WORDS = 12;

  /** Returns how many losses were reported. It is 0 only if nothing is known to be lost. */
  public long reports() {
    return word(0);
  }

  /** Returns how many of those were of an unknown size, and so are in no count of entries. */
  public long uncounted() {
    return word(1);
  }

  /** Returns how many losses were reported after the last {@link Broker#acknowledgeLosses}. */
  public long unacknowledged() {
    return word(2);
  }

  /** Returns the cause of the latest. */
  public Optional<LossCause> lastCause() {
    return word(3) == 0 ? Optional.empty() : Optional.of(LossCause.of(word(4)));
  }

  /** Returns how many entries were lost, whatever the cause. */
  public long entries() {
    return word(5);
  }

  long entriesByCause(int index) {
    return word(6 + index);
  }
  // End of the generated code.

  Losses(Fields fields) {
    super(fields);
  }

  /** Returns how many entries were lost to this cause. */
  public long entries(LossCause cause) {
    return entriesByCause(present(cause, "the cause").number);
  }
}
