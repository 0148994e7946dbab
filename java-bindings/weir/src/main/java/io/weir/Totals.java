package io.weir;

import java.util.Optional;
import java.util.OptionalLong;

/** The active queues of a topic or a group, added up. Immutable. */
public final class Totals {
  private final long[] words;

  Totals(long[] words) {
    this.words = words;
  }

  /** Returns how many queues are active. */
  public long regions() {
    return words[0];
  }

  /** Returns the entries not yet settled, or nothing while the lag of any queue is unknown. */
  public OptionalLong lag() {
    return Arguments.optional(words[1]);
  }

  /** Returns how many events consumers hold. */
  public long inFlight() {
    return words[2];
  }

  /**
   * Returns the worst verdict on any of the queues, or {@link Health#INACTIVE} if there is none.
   */
  public Health health() {
    return Health.NUMBERS.of(words[3]);
  }

  /** Returns all that was reported lost, also of queues and topics that are inactive or removed. */
  public Losses losses() {
    return new Losses(words, 4, words[24]);
  }

  /** Returns how the total lag has changed; empty until it has been known for some 15 s. */
  public Optional<Trend> trend() {
    return Trend.at(words, 25);
  }
}
