package io.weir;

import static io.weir.Arguments.optional;

import java.util.Optional;
import java.util.OptionalLong;

/** One queue at one moment. Immutable. */
public final class QueueStatus {
  private final String[] texts;
  private final long[] words;
  private final Throwable fault;

  QueueStatus(String[] texts, long[] words, Throwable fault) {
    this.fault = fault;
    this.texts = texts;
    this.words = words;
  }

  /** Returns the topic's name. */
  public String topic() {
    return texts[0];
  }

  /** Returns the Region's name. */
  public String region() {
    return texts[1];
  }

  /** Returns the owner, if the queue is exclusive and active and its topic has a live consumer. */
  public Optional<String> owner() {
    return Optional.ofNullable(texts[2]);
  }

  /** Returns who keeps the queue. */
  public Storage storage() {
    return words[14] != 0 ? Storage.BUILT_IN : Storage.HOST;
  }

  /** Returns the verdict. */
  public Health health() {
    return Health.NUMBERS.of(words[0]);
  }

  /** Returns the entries not yet settled, or nothing while the host cannot know. */
  public OptionalLong lag() {
    return optional(words[1]);
  }

  /** Returns how many events consumers hold. */
  public long inFlight() {
    return words[2];
  }

  /** Returns the bytes in the unsettled events of a built-in queue. */
  public OptionalLong bytes() {
    return optional(words[3]);
  }

  /** Returns the age of the oldest unsettled event of a built-in queue. */
  public OptionalLong ageMillis() {
    return optional(words[4]);
  }

  /** Returns the id of the event in the way, if the queue is {@link Health#BLOCKED}. */
  public OptionalLong blockedEventId() {
    return words[6] == Native.NONE ? OptionalLong.empty() : OptionalLong.of(words[5]);
  }

  /** Returns the hard limit that would let the event in the way through. */
  public OptionalLong blockedSizeBytes() {
    return optional(words[6]);
  }

  /** Returns the id of an unsettled event that has failed. */
  public OptionalLong failingEventId() {
    return words[8] == 0 ? OptionalLong.empty() : OptionalLong.of(words[7]);
  }

  /** Returns how often that event has failed, or 0. */
  public long failingAttempts() {
    return words[8];
  }

  /**
   * Returns how many events a built-in queue has taken: the sum of those ready, in flight, acked,
   * parked and discarded. Of a host's queue, all but {@link #inFlight} are 0.
   */
  public long offered() {
    return words[9];
  }

  /** Returns how many events wait for a poll, or for a backoff to pass. */
  public long ready() {
    return words[10];
  }

  /** Returns how many events were acked. */
  public long acked() {
    return words[11];
  }

  /** Returns how many events are parked. */
  public long parked() {
    return words[12];
  }

  /** Returns how many events were discarded, or dropped by a seek or a loss of leadership. */
  public long discarded() {
    return words[13];
  }

  /** Returns what the host has reported lost since the queue was added. */
  public Losses losses() {
    return new Losses(words, 15, words[38]);
  }

  /** Returns how the lag has changed; empty until it has been known for some 15 s. */
  public Optional<Trend> trend() {
    return Trend.at(words, 39);
  }

  /** Returns why it last went from one consumer to another, since it became active. */
  public Optional<MoveCause> lastMove() {
    return MoveCause.NUMBERS.optional(words[35]);
  }

  /** Returns what it waits for before its events go to an owner. */
  public Optional<WaitCause> waitCause() {
    return WaitCause.NUMBERS.optional(words[36]);
  }

  /**
   * Returns who holds its events in that wait, or is to come back. In a host's queue it is who was
   * last given an event, unless that consumer has left.
   */
  public Optional<String> waitHolder() {
    return Optional.ofNullable(texts[3]);
  }

  /**
   * Returns how long the wait lasts at most. A host's own leases are taken to last {@code
   * lease-ms}; once one has outlived that, it is unknown.
   */
  public OptionalLong waitLeftMillis() {
    return optional(words[37]);
  }

  /**
   * Returns what the host's queue threw, until it works again. Only a broker with a {@linkplain
   * Broker.Builder#onQueueFault fault handler} keeps this.
   */
  public Optional<Throwable> fault() {
    return Optional.ofNullable(fault);
  }

  QueueStatus with(Throwable hostFault) {
    return new QueueStatus(texts, words, hostFault);
  }
}
