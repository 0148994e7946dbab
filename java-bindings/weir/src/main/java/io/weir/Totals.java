package io.weir;

import java.util.Optional;
import java.util.OptionalLong;

/** The active queues of a topic or a group, added up. Immutable. */
public final class Totals extends Fields {
  // Generated from the Rust source by `make generated`.
  static final int WORDS = 24;

  /** Returns how many queues are active. */
  public long regions() {
    return word(0);
  }

  /** Returns the entries not yet settled, or nothing while the lag of any queue is unknown. */
  public OptionalLong lag() {
    return word(1) == 0 ? OptionalLong.empty() : OptionalLong.of(word(2));
  }

  /** Returns how many events consumers hold. */
  public long inFlight() {
    return word(3);
  }

  /** Returns the worst verdict on any queue, or {@link Health#INACTIVE} if there is none. */
  public Health health() {
    return Health.of(word(4));
  }

  /** Returns all that was reported lost, also of queues and topics that are inactive or removed. */
  public Losses losses() {
    return new Losses(from(5));
  }

  /** Returns how the total lag has changed; empty until it has been known for some 15 s. */
  public Optional<Trend> trend() {
    return word(17) == 0 ? Optional.empty() : Optional.of(new Trend(from(18)));
  }
  // End of the generated code.

  Totals(Fields fields) {
    super(fields);
  }
}
