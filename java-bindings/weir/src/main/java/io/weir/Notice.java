package io.weir;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * Something that happened in a group, told once. Immutable.
 *
 * @param <E> the host's event type
 */
public final class Notice<E> extends Fields {
  // Generated from the Rust source by `make generated`.
  static final int WORDS = 18;

  String line() {
    return text(0);
  }

  /** Returns what happened. */
  public Notice.Kind kind() {
    return Notice.Kind.of(word(1));
  }

  /** Returns the topic's name; for an eviction, the empty string. */
  public String topic() {
    return text(2);
  }

  /** Returns the Region's name; for an eviction, the empty string. */
  public String region() {
    return text(3);
  }

  /** Returns the queue's id in a {@link Group}; for an eviction, 0. */
  public long queue() {
    return word(4);
  }

  /** Returns the evicted consumer, or the moved Region's new owner. */
  public Optional<String> consumer() {
    return word(5) == 0 ? Optional.empty() : Optional.of(text(6));
  }

  /** Returns the moved Region's owner before. */
  public Optional<String> previousOwner() {
    return word(7) == 0 ? Optional.empty() : Optional.of(text(8));
  }

  /** Returns the cause of a move. */
  public Optional<MoveCause> moveCause() {
    return word(9) == 0 ? Optional.empty() : Optional.of(MoveCause.of(word(10)));
  }

  /** Returns the id of the event that is blocked, parked or discarded. */
  public long eventId() {
    return word(11);
  }

  /** Returns the hard limit that would let a blocked event through. */
  public long sizeBytes() {
    return word(12);
  }

  /** Returns how often a parked or discarded event failed. */
  public long attempts() {
    return word(13);
  }

  /** Returns the cause of a loss. */
  public Optional<LossCause> lossCause() {
    return word(14) == 0 ? Optional.empty() : Optional.of(LossCause.of(word(15)));
  }

  /** Returns how many entries a loss was of, if the host knew. */
  public OptionalLong lostEntries() {
    return word(16) == 0 ? OptionalLong.empty() : OptionalLong.of(word(17));
  }
  // End of the generated code.

  /** What happened. */
  public enum Kind {
    // Generated from the Rust source by `make generated`.
    /** A Region's owner changed. Given only with the setting report-moves. */
    MOVED(1),
    /** A consumer lost topics without leaving in good order. */
    EVICTED(2),
    /** An event is over the hard limit of all who may take it. */
    BLOCKED(3),
    /** An event failed its last attempt, and is kept. */
    PARKED(4),
    /** An event was given up. The host may free it. */
    DISCARDED(5),
    /** The host reported entries that will never be delivered. */
    LOST(6);

    private static final Kind[] ALL = values();

    final int number;

    Kind(int number) {
      this.number = number;
    }

    static Kind of(long number) {
      return ALL[(int) number - ALL[0].number];
    }
    // End of the generated code.
  }

  private final E event;

  Notice(Fields fields, E event) {
    super(fields);
    this.event = event;
  }

  /**
   * Returns the event that {@link #eventId} names, if it is of a {@link Broker}'s built-in queue.
   */
  public Optional<E> event() {
    return Optional.ofNullable(event);
  }

  /** Returns one line for a log, with the names quoted and escaped. */
  @Override
  public String toString() {
    return line();
  }
}
