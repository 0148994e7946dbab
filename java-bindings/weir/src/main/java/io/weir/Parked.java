package io.weir;

import java.util.Optional;

/**
 * An event that failed its last attempt. Immutable.
 *
 * @param <E> the host's event type
 */
public final class Parked<E> {
  static final int WORDS = 5;

  private final long[] words;
  private final E event;

  Parked(long[] words, E event) {
    this.words = words;
    this.event = event;
  }

  /** Returns the id by which it is retried or discarded. */
  public long eventId() {
    return words[0];
  }

  /** Returns its size. */
  public long sizeBytes() {
    return words[1];
  }

  /** Returns how many of the host's entries it stands for. */
  public long entries() {
    return words[2];
  }

  /** Returns how often it failed. */
  public long attempts() {
    return words[3];
  }

  /** Returns when it came about, on the group's clock. */
  public long timestampMillis() {
    return words[4];
  }

  /** Returns the event itself, which only a {@link Broker} knows. */
  public Optional<E> event() {
    return Optional.ofNullable(event);
  }

  <T> Parked<T> with(T hostEvent) {
    return new Parked<>(words, hostEvent);
  }
}
