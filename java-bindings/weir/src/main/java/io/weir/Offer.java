package io.weir;

import static io.weir.Arguments.present;

/**
 * An event for a {@link Broker}'s built-in queue, and what Weir must know of it. Immutable.
 *
 * @param <E> the host's event type
 */
public final class Offer<E> {
  final E event;
  final long sizeBytes;
  final long entries;
  final long timestampMillis;

  /** Null if it has none. */
  final Long key;

  private Offer(E event, long sizeBytes, long entries, long timestampMillis, Long key) {
    EventBatch.check(sizeBytes, entries, timestampMillis);
    this.event = present(event, "the event");
    this.sizeBytes = sizeBytes;
    this.entries = entries;
    this.timestampMillis = timestampMillis;
    this.key = key;
  }

  /** Returns an offer of one entry, of this size in a response, that comes about when offered. */
  public static <E> Offer<E> of(E event, long sizeBytes) {
    return new Offer<>(event, sizeBytes, 1, 0, null);
  }

  /**
   * Returns this for an event that stands for that many of the host's entries. Lag counts these.
   */
  public Offer<E> withEntries(long count) {
    return new Offer<>(event, sizeBytes, count, timestampMillis, key);
  }

  /**
   * Returns this with when the event came about, on the broker's clock. Its age counts from then.
   */
  public Offer<E> withTimestamp(long millis) {
    return new Offer<>(event, sizeBytes, entries, millis, key);
  }

  /**
   * Returns this with a key, for {@link Broker#offerAll}. A key's events go out in order and to one
   * consumer at a time. When one comes back, the later ones come again, even if they were acked.
   */
  public Offer<E> withKey(long newKey) {
    return new Offer<>(event, sizeBytes, entries, timestampMillis, newKey);
  }
}
