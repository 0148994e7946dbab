package io.weir;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * Something that happened in a group, told once. Immutable.
 *
 * @param <E> the host's event type
 */
public final class Notice<E> {
  static final int TEXTS = 5;

  /** What happened. */
  public enum Kind {
    /** A Region's owner changed. Given only with {@link Options.Builder#reportMoves}. */
    MOVED,
    /** A consumer lost topics without leaving in good order. */
    EVICTED,
    /** An event is over the hard limit of all who may take it. */
    BLOCKED,
    /** An event failed its last attempt, and is kept. */
    PARKED,
    /** An event was given up. The host may free it. */
    DISCARDED,
    /** The host reported entries that will never be delivered. */
    LOST,
    /** One that a later native library gives, and this jar does not know. */
    UNKNOWN;

    static final Numbered<Kind> NUMBERS = new Numbered<>(Kind.class);
  }

  private final String[] texts;
  private final long[] words;
  private final E event;

  Notice(String[] texts, long[] words, E event) {
    this.texts = texts;
    this.words = words;
    this.event = event;
  }

  /** Returns what happened. */
  public Kind kind() {
    return Kind.NUMBERS.of(words[0]);
  }

  /** Returns the topic's name; for an eviction, the empty string. */
  public String topic() {
    return texts[1] == null ? "" : texts[1];
  }

  /** Returns the Region's name; for an eviction, the empty string. */
  public String region() {
    return texts[2] == null ? "" : texts[2];
  }

  /** Returns the queue's id in a {@link Group}; for an eviction, 0. */
  public long queue() {
    return words[1];
  }

  /** Returns the evicted consumer, or the moved Region's new owner. */
  public Optional<String> consumer() {
    return Optional.ofNullable(texts[3]);
  }

  /** Returns the moved Region's owner before. */
  public Optional<String> previousOwner() {
    return Optional.ofNullable(texts[4]);
  }

  /** Returns the cause of a move. */
  public Optional<MoveCause> moveCause() {
    return MoveCause.NUMBERS.optional(words[7]);
  }

  /** Returns the id of the event that is blocked, parked or discarded. */
  public long eventId() {
    return words[2];
  }

  /** Returns that event, if it is of a {@link Broker}'s built-in queue. */
  public Optional<E> event() {
    return Optional.ofNullable(event);
  }

  /** Returns the hard limit that would let a blocked event through. */
  public long sizeBytes() {
    return words[3];
  }

  /** Returns how often a parked or discarded event failed. */
  public long attempts() {
    return words[4];
  }

  /** Returns the cause of a loss. */
  public Optional<LossCause> lossCause() {
    return LossCause.NUMBERS.optional(words[5]);
  }

  /** Returns how many entries a loss was of, if the host knew. */
  public OptionalLong lostEntries() {
    return Arguments.optional(words[6]);
  }

  /** Returns one line for a log, with the names quoted and escaped. */
  @Override
  public String toString() {
    return texts[0];
  }

  <T> Notice<T> with(T hostEvent) {
    return new Notice<>(texts, words, hostEvent);
  }
}
