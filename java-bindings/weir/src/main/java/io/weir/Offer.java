package io.weir;

import static io.weir.Arguments.notNegative;
import static io.weir.Arguments.present;

/**
 * An event for a {@link Broker}'s built-in queue, and what Weir must know of it. Immutable.
 *
 * @param <E> the host's event type
 */
public final class Offer<E> {
  static final long NO_ID = -1;

  final E event;
  final long id;
  final long sizeBytes;
  final long entries;
  final long timestampMillis;

  /** Null if it has none. */
  final Long key;

  private Offer(E event, long id, long sizeBytes, long entries, long timestampMillis, Long key) {
    EventBatch.check(sizeBytes, entries, timestampMillis);
    this.event = present(event, "the event");
    this.id = id;
    this.sizeBytes = sizeBytes;
    this.entries = entries;
    this.timestampMillis = timestampMillis;
    this.key = key;
  }

  /** Returns an offer of one entry, of this size in a response, that comes about when offered. */
  public static <E> Offer<E> of(E event, long sizeBytes) {
    return new Offer<>(event, NO_ID, sizeBytes, 1, 0, null);
  }

  /**
   * Returns this with the host's own id, such as the event's position in a log. Responses, notices
   * and the {@linkplain Broker#frontier frontier} then give that id.
   *
   * <p>The ids at a queue's end must rise, by any step. After a seek or a loss of leadership they
   * may begin anywhere. An event that goes before others needs only an id that none of them has.
   *
   * @param newId at least 0, and below {@link Long#MAX_VALUE}
   */
  public Offer<E> withId(long newId) {
    return new Offer<>(
        event, notNegative(newId, "an event's id"), sizeBytes, entries, timestampMillis, key);
  }

  /**
   * Returns this for an event that stands for that many of the host's entries. Lag counts these.
   */
  public Offer<E> withEntries(long count) {
    return new Offer<>(event, id, sizeBytes, count, timestampMillis, key);
  }

  /**
   * Returns this with when the event came about, on the broker's clock. Its age counts from then.
   */
  public Offer<E> withTimestamp(long millis) {
    return new Offer<>(event, id, sizeBytes, entries, millis, key);
  }

  /**
   * Returns this with a key. A key's events go out in order and to one consumer at a time. When one
   * comes back, the later ones come again, even if they were acked.
   */
  public Offer<E> withKey(long newKey) {
    return new Offer<>(event, id, sizeBytes, entries, timestampMillis, newKey);
  }
}
