package io.weir;

/** What a poll gave, and why no more. Events are numbered from 0, in order within each Region. */
public abstract class PollResult {
  static final int SUMMARY_WORDS = 8;
  static final int DELIVERY_WORDS = 5;

  // Within a delivery.
  static final int TOKEN = 0;
  static final int QUEUE = 1;
  static final int EVENT_ID = 2;
  static final int SIZE = 3;
  static final int ATTEMPT = 4;

  /** The summary, then in a {@link DeliveryBatch} its deliveries. */
  final long[] words;

  PollResult(int deliveries) {
    words = new long[SUMMARY_WORDS + deliveries * DELIVERY_WORDS];
  }

  /** Returns the number of events. */
  public abstract int size();

  /** Returns whether there is no event. */
  public final boolean isEmpty() {
    return size() == 0;
  }

  /** Returns the bytes in all the events. */
  public final long bytes() {
    return words[1];
  }

  /** Returns whether the bytes are over the budget, as with a large event that travels alone. */
  public final boolean oversized() {
    return words[2] != 0;
  }

  /**
   * Returns whether a queue that gave nothing has lag that the host is still making ready, so that
   * a short wait may pay. This holds even where another {@link #reason} outranks it.
   */
  public final boolean moreSoon() {
    return words[3] != 0;
  }

  /** Returns why there are no more events. */
  public final Reason reason() {
    return Reason.NUMBERS.of(words[4]);
  }

  /**
   * Returns the size of the event that was blocked or did not fit, if that is the reason; else 0.
   */
  public final long neededBytes() {
    return words[6];
  }

  final int deliveries() {
    return (int) words[0];
  }

  final boolean hasNotices() {
    return words[7] != 0;
  }
}
