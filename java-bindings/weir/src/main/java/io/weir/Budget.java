package io.weir;

import static io.weir.Arguments.notNegative;

/** How much one response may hold. Immutable. */
public final class Budget {
  final long bytes;
  final long hardLimit;
  final int maxEvents;
  final int maxBuiltIn;
  final boolean onePerRegion;

  private Budget(long bytes, long hardLimit, int maxEvents, int maxBuiltIn, boolean onePerRegion) {
    this.bytes = notNegative(bytes, "the budget");
    this.hardLimit = notNegative(hardLimit, "the hard limit");
    this.maxEvents = Arguments.positive(maxEvents, "maxEvents");
    this.maxBuiltIn = Arguments.positive(maxBuiltIn, "maxBuiltInEvents");
    this.onePerRegion = onePerRegion;
  }

  /** Returns a budget of that many bytes. A larger event is returned alone, and flagged. */
  public static Budget of(long bytes) {
    return new Budget(bytes, Long.MAX_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE, false);
  }

  /** Returns a budget of nine tenths of a consumer's limit, rounded down, as IoTDB reckons it. */
  public static Budget nineTenthsOf(long limitBytes) {
    Weir.load();
    return of(Native.nineTenthsOf(notNegative(limitBytes, "the limit")));
  }

  /** Returns this with the size of the largest event that the consumer can receive at all. */
  public Budget withHardLimit(long limitBytes) {
    return new Budget(bytes, limitBytes, maxEvents, maxBuiltIn, onePerRegion);
  }

  /** Returns this with a limit on the number of events, which is at least 1. */
  public Budget withMaxEvents(int events) {
    return new Budget(bytes, hardLimit, events, maxBuiltIn, onePerRegion);
  }

  /** Returns this with a limit on the number of events from built-in queues, at least 1. */
  public Budget withMaxBuiltInEvents(int events) {
    return new Budget(bytes, hardLimit, maxEvents, events, onePerRegion);
  }

  /** Returns this with at most one event from each Region. */
  public Budget withOnePerRegion() {
    return new Budget(bytes, hardLimit, maxEvents, maxBuiltIn, true);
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
