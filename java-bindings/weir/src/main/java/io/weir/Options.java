package io.weir;

import static io.weir.Arguments.notNegative;
import static io.weir.Arguments.present;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * The settings with which a {@link Group} or {@link Broker} opens. They are checked then. {@link
 * Broker#configure} changes any of them later.
 */
public final class Options {
  private static final int LEASE = 0;
  private static final int CONSUMER_TIMEOUT = 1;
  private static final int STALL_TIMEOUT = 2;
  private static final int BACKOFF = 3;
  private static final int MAX_ATTEMPTS = 4;
  private static final int DISCARD_EXHAUSTED = 5;
  private static final int QUEUE_CAPACITY = 6;
  private static final int ROUND_ROBIN = 7;
  private static final int REPORT_MOVES = 8;

  final long[] words;
  final LongSupplier clock;
  final Map<String, String> byName;

  private Options(Builder builder) {
    words = builder.words.clone();
    clock = builder.clock;
    byName = new LinkedHashMap<>(builder.byName);
  }

  /** Returns the default settings. */
  public static Options defaults() {
    return builder().build();
  }

  /** Returns a builder that starts from the default settings. */
  public static Builder builder() {
    return new Builder();
  }

  /** Builds {@link Options}. Each setter returns the builder. */
  public static final class Builder {
    private final long[] words;
    private final Map<String, String> byName = new LinkedHashMap<>();
    private LongSupplier clock;

    private Builder() {
      Weir.load();
      words = Native.defaultOptions();
    }

    /** Sets how long a consumer may hold an event of a built-in queue. Default 600 s. */
    public Builder lease(Duration lease) {
      return set(LEASE, millis(lease, "the lease"));
    }

    /** Sets how long a consumer may go without polling before it is evicted. Default 60 s. */
    public Builder consumerTimeout(Duration timeout) {
      return set(CONSUMER_TIMEOUT, millis(timeout, "the consumer timeout"));
    }

    /** Sets how long work may wait without progress before its queue is stalled. Default 60 s. */
    public Builder stallTimeout(Duration timeout) {
      return set(STALL_TIMEOUT, millis(timeout, "the stall timeout"));
    }

    /** Sets how long a built-in queue waits before it delivers a failed event again. Default 0. */
    public Builder backoff(Duration backoff) {
      return set(BACKOFF, millis(backoff, "the backoff"));
    }

    /** Sets how often an event may fail. Default 10. */
    public Builder maxAttempts(int attempts) {
      return set(MAX_ATTEMPTS, notNegative(attempts, "maxAttempts"));
    }

    /** Lets an event fail without end. */
    public Builder unlimitedAttempts() {
      return set(MAX_ATTEMPTS, Native.NONE);
    }

    /**
     * Sets whether an event is discarded, and reported, after its last attempt. By default it is
     * parked; a {@link HostQueue} has nowhere to park, so there it goes on being delivered.
     */
    public Builder discardExhausted(boolean discard) {
      return set(DISCARD_EXHAUSTED, discard ? 1 : 0);
    }

    /**
     * Sets the most unsettled events in one built-in queue. Default 1,000,000; at most 50 times
     * that.
     */
    public Builder queueCapacity(long events) {
      return set(QUEUE_CAPACITY, notNegative(events, "queueCapacity"));
    }

    /** Sets whether polls visit the least recently served queue first. By default lag decides. */
    public Builder roundRobin(boolean roundRobin) {
      return set(ROUND_ROBIN, roundRobin ? 1 : 0);
    }

    /** Sets whether each change of owner gives a {@link Notice}. By default it does not. */
    public Builder reportMoves(boolean report) {
      return set(REPORT_MOVES, report ? 1 : 0);
    }

    /** Sets any setting as {@link Broker#configure} does. This overrules the typed setters. */
    public Builder set(String name, String value) {
      byName.put(present(name, "the setting's name"), value);
      return this;
    }

    /** Supplies the time in milliseconds, never negative, in place of {@link Weir#nowMillis}. */
    public Builder clock(LongSupplier millis) {
      clock = present(millis, "the clock");
      return this;
    }

    /** Returns the settings made so far. */
    public Options build() {
      return new Options(this);
    }

    private Builder set(int index, long value) {
      words[index] = value;
      return this;
    }

    private static long millis(Duration duration, String what) {
      if (present(duration, what).compareTo(Duration.ofMillis(Long.MAX_VALUE)) > 0) {
        return Long.MAX_VALUE;
      }
      if (duration.isNegative()) {
        throw new InvalidArgumentException(what + " is negative: " + duration);
      }
      return duration.toMillis();
    }
  }
}
