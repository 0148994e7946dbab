package io.weir;

import java.util.Collections;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** One consumer at one moment. Immutable. */
public final class ConsumerStatus extends Fields {
  // Generated from the Rust source by `make generated`.
  static final int WORDS = 10;

  /** Returns its name. */
  public String name() {
    return text(0);
  }

  /** Returns whether it is live for any set of topics. */
  public boolean live() {
    return word(1) != 0;
  }

  /** Returns how many Regions it owns. */
  public long regions() {
    return word(2);
  }

  /** Returns how many events of built-in queues it holds. */
  public long leased() {
    return word(3);
  }

  /** Returns how long ago its last poll was. */
  public OptionalLong sinceLastPollMillis() {
    return word(4) == 0 ? OptionalLong.empty() : OptionalLong.of(word(5));
  }

  /** Returns why its last poll held no more. */
  public Optional<Reason> lastReason() {
    return word(6) == 0 ? Optional.empty() : Optional.of(Reason.of(word(7)));
  }

  /**
   * Returns how long it is until the consumer is tried again, if {@code follow-load} has given
   * its Regions to its peers because it let a lease end with nothing settled.
   */
  public OptionalLong suspendedMillis() {
    return word(8) == 0 ? OptionalLong.empty() : OptionalLong.of(word(9));
  }
  // End of the generated code.

  private final Set<String> topics;

  ConsumerStatus(Fields fields, Set<String> topics) {
    super(fields);
    this.topics = Collections.unmodifiableSet(topics);
  }

  /** Returns the topics that it is live for. */
  public Set<String> topics() {
    return topics;
  }
}
