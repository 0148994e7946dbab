package io.weir;

import static io.weir.Arguments.notNegative;
import static io.weir.Arguments.present;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * The settings with which a {@link Group} or {@link Broker} opens. They are checked then. {@link
 * Broker#configure} changes any of them later, and {@link Broker#settings()} gives their defaults.
 */
public final class Options {
  final Map<String, String> settings = new LinkedHashMap<>();
  final LongSupplier clock;

  private Options(Builder builder) {
    settings.putAll(builder.typed);
    settings.putAll(builder.byName);
    clock = builder.clock;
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
    private final Map<String, String> typed = new LinkedHashMap<>();
    private final Map<String, String> byName = new LinkedHashMap<>();
    private LongSupplier clock;

    private Builder() {}

    /** Sets {@code lease-ms}: how long a consumer may hold an event of a built-in queue. */
    public Builder lease(Duration lease) {
      return typed("lease-ms", millis(lease, "the lease"));
    }

    /** Sets {@code consumer-timeout-ms}: how long a consumer may be silent before it is evicted. */
    public Builder consumerTimeout(Duration timeout) {
      return typed("consumer-timeout-ms", millis(timeout, "the consumer timeout"));
    }

    /** Sets {@code stall-timeout-ms}: how long work may wait before its queue is stalled. */
    public Builder stallTimeout(Duration timeout) {
      return typed("stall-timeout-ms", millis(timeout, "the stall timeout"));
    }

    /** Sets {@code backoff-ms}: how long a failed event waits before it is delivered again. */
    public Builder backoff(Duration backoff) {
      return typed("backoff-ms", millis(backoff, "the backoff"));
    }

    /** Sets {@code max-attempts}: how often an event may fail. */
    public Builder maxAttempts(int attempts) {
      return typed("max-attempts", notNegative(attempts, "maxAttempts"));
    }

    /** Lets an event fail without end. */
    public Builder unlimitedAttempts() {
      return typed("max-attempts", "unlimited");
    }

    /**
     * Sets whether an event is discarded, and reported, after its last attempt. Otherwise it is
     * parked; a {@link HostQueue} has nowhere to park, so there it goes on being delivered.
     */
    public Builder discardExhausted(boolean discard) {
      return typed("exhausted", discard ? "discard" : "park");
    }

    /** Sets {@code queue-capacity}: the most unsettled events in one built-in queue. */
    public Builder queueCapacity(long events) {
      return typed("queue-capacity", notNegative(events, "queueCapacity"));
    }

    /** Sets whether polls visit the least recently served queue first. Otherwise lag decides. */
    public Builder roundRobin(boolean roundRobin) {
      return typed("order", roundRobin ? "round-robin" : "lag");
    }

    /** Sets {@code report-moves}: whether each change of owner gives a {@link Notice}. */
    public Builder reportMoves(boolean report) {
      return typed("report-moves", report);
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

    private Builder typed(String name, Object value) {
      typed.put(name, value.toString());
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
