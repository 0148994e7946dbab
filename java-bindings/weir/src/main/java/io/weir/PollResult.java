package io.weir;

/** What a poll gave, and why no more. Events are numbered from 0, in order within each Region. */
public abstract class PollResult {
  static final int SUMMARY_WORDS = 9;
  static final int DELIVERY_WORDS = 5;

  // Within the summary.
  static final int REASON_QUEUE = 5;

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

  /**
   * Returns 0 if the response should go out now. Otherwise it is empty and an event is about to be
   * ready: hold the consumer's request for up to this long in all, and poll again meanwhile. The
   * setting {@code max-wait-ms} gives the length.
   */
  public final long waitMillis() {
    return words[8];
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
