package io.weir;

/** What a poll gave, and why no more. Events are numbered from 0, in order within each Region. */
public abstract class PollResult {
  // Generated from the Rust source by `make generated`.
  static final int WORDS = 8;

  long deliveries() {
    return word(0);
  }

  boolean hasNotices() {
    return word(1) != 0;
  }

  /** Returns the bytes in all the events. */
  public long bytes() {
    return word(2);
  }

  /** Returns whether the bytes are over the budget, as with a large event that travels alone. */
  public boolean oversized() {
    return word(3) != 0;
  }

  /**
   * Returns 0 if the response should go out now. Otherwise it is empty and an event is about
   * to be ready: hold the consumer's request for up to this long in all, and poll again
   * meanwhile. The setting {@code max-wait-ms} gives the length.
   */
  public long waitMillis() {
    return word(4);
  }

  /** Returns why there are no more events. */
  public Reason reason() {
    return Reason.of(word(5));
  }

  long reasonQueueId() {
    return word(6);
  }

  /** Returns the size of the event that was blocked or did not fit, if that is why; else 0. */
  public long neededBytes() {
    return word(7);
  }
  // End of the generated code.

  /** The words above, and then in a {@link DeliveryBatch} its deliveries. */
  final long[] words;

  PollResult(int deliveries) {
    words = new long[wordsFor(deliveries)];
  }

  static int wordsFor(int deliveries) {
    return WORDS + deliveries * Native.DELIVERY_WORDS;
  }

  /** Returns the number of events. */
  public abstract int size();

  /** Returns whether there is no event. */
  public final boolean isEmpty() {
    return size() == 0;
  }

  private long word(int offset) {
    return words[offset];
  }
}
