package io.weir;

import java.util.Optional;

/**
 * An event that failed its last attempt. Immutable.
 *
 * @param <E> the host's event type
 */
public final class Parked<E> extends Fields {
  // Generated from the Rust source by `make generated`.
  static final int WORDS = 5;

  /** Returns the id by which it is retried or discarded. */
  public long eventId() {
    return word(0);
  }

  /** Returns its size. */
  public long sizeBytes() {
    return word(1);
  }

  /** Returns how many of the host's entries it stands for. */
  public long entries() {
    return word(2);
  }

  /** Returns how often it failed. */
  public long attempts() {
    return word(3);
  }

  /** Returns when it came about, on the group's clock. */
  public long timestampMillis() {
    return word(4);
  }
  // End of the generated code.

  private final E event;

  Parked(Fields fields, E event) {
    super(fields);
    this.event = event;
  }

  /** Returns the event itself, which only a {@link Broker} knows. */
  public Optional<E> event() {
    return Optional.ofNullable(event);
  }
}
