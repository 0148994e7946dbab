package io.weir;

import java.util.Collections;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** One consumer at one moment. Immutable. */
public final class ConsumerStatus {
  private final String name;
  private final Set<String> topics;
  private final long[] words;

  ConsumerStatus(String name, Set<String> topics, long[] words) {
    this.name = name;
    this.topics = Collections.unmodifiableSet(topics);
    this.words = words;
  }

  /** Returns its name. */
  public String name() {
    return name;
  }

  /** Returns the topics that it is live for. */
  public Set<String> topics() {
    return topics;
  }

  /** Returns whether it is live for any set of topics. */
  public boolean live() {
    return words[0] != 0;
  }

  /** Returns how many Regions it owns. */
  public long regions() {
    return words[1];
  }

  /** Returns how many events of built-in queues it holds. */
  public long leased() {
    return words[2];
  }

  /** Returns how long ago its last poll was. */
  public OptionalLong sinceLastPollMillis() {
    return Arguments.optional(words[3]);
  }

  /** Returns why its last poll held no more. */
  public Optional<Reason> lastReason() {
    return Reason.NUMBERS.optional(words[4]);
  }

  /**
   * Returns how long it is until the consumer is tried again, if {@code follow-load} has given its
   * Regions to its peers because it let a lease end with nothing settled.
   */
  public OptionalLong suspendedMillis() {
    return Arguments.optional(words[5]);
  }
}
