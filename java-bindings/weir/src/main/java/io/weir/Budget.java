package io.weir;

import static io.weir.Arguments.notNegative;

/** How much one response may hold. Immutable. */
public final class Budget {
  static final long NO_TIMEOUT = Long.MAX_VALUE;

  final long bytes;
  final long hardLimit;
  final int maxEvents;
  final int maxBuiltIn;
  final boolean onePerRegion;
  final long timeoutMs;

  private Budget(
      long bytes,
      long hardLimit,
      int maxEvents,
      int maxBuiltIn,
      boolean onePerRegion,
      long timeoutMs) {
    this.bytes = notNegative(bytes, "the budget");
    this.hardLimit = notNegative(hardLimit, "the hard limit");
    this.maxEvents = Arguments.positive(maxEvents, "maxEvents");
    this.maxBuiltIn = Arguments.positive(maxBuiltIn, "maxBuiltInEvents");
    this.onePerRegion = onePerRegion;
    this.timeoutMs = notNegative(timeoutMs, "the timeout");
  }

  /** Returns a budget of that many bytes. A larger event is returned alone, and flagged. */
  public static Budget of(long bytes) {
    return new Budget(
        bytes, Long.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, false, NO_TIMEOUT);
  }

  /** Returns a budget of nine tenths of a consumer's limit, rounded down, as IoTDB reckons it. */
  public static Budget nineTenthsOf(long limitBytes) {
    Weir.load();
    return of(Native.nineTenthsOf(notNegative(limitBytes, "the limit")));
  }

  /** Returns this with the size of the largest event that the consumer can receive at all. */
  public Budget withHardLimit(long limitBytes) {
    return new Budget(bytes, limitBytes, maxEvents, maxBuiltIn, onePerRegion, timeoutMs);
  }

  /** Returns this with a limit on the number of events, which is at least 1. */
  public Budget withMaxEvents(int events) {
    return new Budget(bytes, hardLimit, events, maxBuiltIn, onePerRegion, timeoutMs);
  }

  /** Returns this with a limit on the number of events from built-in queues, at least 1. */
  public Budget withMaxBuiltInEvents(int events) {
    return new Budget(bytes, hardLimit, maxEvents, events, onePerRegion, timeoutMs);
  }

  /** Returns this with at most one event from each Region. */
  public Budget withOnePerRegion() {
    return new Budget(bytes, hardLimit, maxEvents, maxBuiltIn, true, timeoutMs);
  }

  /**
   * Returns this with how long the consumer waits for the response. After an eighth of that, a poll
   * over the host's queues begins no further round, so that the consumer has the time to read.
   */
  public Budget withTimeoutMillis(long millis) {
    return new Budget(bytes, hardLimit, maxEvents, maxBuiltIn, onePerRegion, millis);
  }

  /**
   * Returns how long the host may keep the consumer waiting, which is half of the timeout. {@link
   * Response#waitMillis} is never more.
   */
  public long mostWaitMillis() {
    Weir.load();
    return Native.mostWait(timeoutMs);
  }

  /** Returns the most bytes in a response. */
  public long bytes() {
    return bytes;
  }

  /** Returns the size of the largest event that the consumer can receive. */
  public long hardLimitBytes() {
    return hardLimit;
  }
}
