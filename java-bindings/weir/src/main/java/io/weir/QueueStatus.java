package io.weir;

import java.util.Optional;
import java.util.OptionalLong;

/** One queue at one moment. Immutable. */
public final class QueueStatus extends Fields {
  // Generated from the Rust source by `make generated`.
  static final int WORDS = 59;

  /** Returns the topic's name. */
  public String topic() {
    return text(0);
  }

  /** Returns the Region's name. */
  public String region() {
    return text(1);
  }

  /** Returns the owner, if the queue is exclusive and active and its topic has a live consumer. */
  public Optional<String> owner() {
    return word(2) == 0 ? Optional.empty() : Optional.of(text(3));
  }

  boolean isBuiltIn() {
    return word(4) != 0;
  }

  /** Returns the verdict. */
  public Health health() {
    return Health.of(word(5));
  }

  /** Returns the entries not yet settled, or nothing while the host cannot know. */
  public OptionalLong lag() {
    return word(6) == 0 ? OptionalLong.empty() : OptionalLong.of(word(7));
  }

  /** Returns how many events consumers hold. */
  public long inFlight() {
    return word(8);
  }

  /** Returns the bytes in the unsettled events of a built-in queue. */
  public OptionalLong bytes() {
    return word(9) == 0 ? OptionalLong.empty() : OptionalLong.of(word(10));
  }

  /** Returns the age of the oldest unsettled event of a built-in queue. */
  public OptionalLong ageMillis() {
    return word(11) == 0 ? OptionalLong.empty() : OptionalLong.of(word(12));
  }

  /** Returns the id of the event in the way, if the queue is {@link Health#BLOCKED}. */
  public OptionalLong blockedEventId() {
    return word(13) == 0 ? OptionalLong.empty() : OptionalLong.of(word(14));
  }

  /** Returns the hard limit that would let the event in the way through. */
  public OptionalLong blockedSizeBytes() {
    return word(15) == 0 ? OptionalLong.empty() : OptionalLong.of(word(16));
  }

  /** Returns the id of an unsettled event that has failed. */
  public OptionalLong failingEventId() {
    return word(17) == 0 ? OptionalLong.empty() : OptionalLong.of(word(18));
  }

  /** Returns how often that event has failed, or 0. */
  public long failingAttempts() {
    return word(19);
  }

  /**
   * Returns how many events a built-in queue has taken: the sum of those ready, in flight,
   * acked, parked and discarded. Of a host's queue, all but {@link #inFlight} are 0.
   */
  public long offered() {
    return word(20);
  }

  /** Returns how many events wait for a poll, or for a backoff to pass. */
  public long ready() {
    return word(21);
  }

  /** Returns how many events were acked. */
  public long acked() {
    return word(22);
  }

  /** Returns how many events are parked. */
  public long parked() {
    return word(23);
  }

  /** Returns how many events were discarded, or dropped by a seek or a loss of leadership. */
  public long discarded() {
    return word(24);
  }

  /** Returns what the host has reported lost since the queue was added. */
  public Losses losses() {
    return new Losses(from(25));
  }

  /** Returns how the lag has changed; empty until it has been known for some 15 s. */
  public Optional<Trend> trend() {
    return word(37) == 0 ? Optional.empty() : Optional.of(new Trend(from(38)));
  }

  /** Returns why it last went from one consumer to another, since it became active. */
  public Optional<MoveCause> lastMove() {
    return word(44) == 0 ? Optional.empty() : Optional.of(MoveCause.of(word(45)));
  }

  /** Returns what it waits for before its events go to an owner. */
  public Optional<WaitCause> waitCause() {
    return word(46) == 0 ? Optional.empty() : Optional.of(WaitCause.of(word(47)));
  }

  /**
   * Returns who holds its events in that wait, or is to come back. In a host's queue it is
   * who was last given an event, unless that consumer has left.
   */
  public Optional<String> waitHolder() {
    return word(48) == 0 ? Optional.empty() : Optional.of(text(49));
  }

  /**
   * Returns how long the wait lasts at most. A host's own leases are taken to last
   * {@code lease-ms}; once one has outlived that, it is unknown.
   */
  public OptionalLong waitLeftMillis() {
    return word(50) == 0 ? OptionalLong.empty() : OptionalLong.of(word(51));
  }

  /** Returns how many keys have an unsettled event, or a holder that may still be working on one. */
  public long keys() {
    return word(52);
  }

  /** Returns the key of the failing event. */
  public OptionalLong failingKey() {
    return word(53) == 0 ? OptionalLong.empty() : OptionalLong.of(word(54));
  }

  /** Returns the key of the event in the way. */
  public OptionalLong blockedKey() {
    return word(55) == 0 ? OptionalLong.empty() : OptionalLong.of(word(56));
  }

  /** Returns the key whose events leave no room for offers, and so hold back all others. */
  public OptionalLong keyAtBound() {
    return word(57) == 0 ? OptionalLong.empty() : OptionalLong.of(word(58));
  }
  // End of the generated code.

  private final Throwable fault;

  QueueStatus(Fields fields, Throwable fault) {
    super(fields);
    this.fault = fault;
  }

  /** Returns who keeps the queue. */
  public Storage storage() {
    return isBuiltIn() ? Storage.BUILT_IN : Storage.HOST;
  }

  /**
   * Returns what the host's queue threw, until it works again. Only a broker with a {@linkplain
   * Broker.Builder#onQueueFault fault handler} keeps this.
   */
  public Optional<Throwable> fault() {
    return Optional.ofNullable(fault);
  }
}
