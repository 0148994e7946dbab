package io.weir;

/** Receives the result of {@link Group#poll}. Reusable; not thread-safe. */
public final class DeliveryBatch extends PollResult {
  private static final int MAX_CAPACITY = 65_536;

  final int capacity;

  /** Makes room for that many events, from 1 to 65,536. No poll returns more into this batch. */
  public DeliveryBatch(int capacity) {
    super(checked(capacity));
    this.capacity = capacity;
  }

  @Override
  public int size() {
    return deliveries();
  }

  /** Returns the token that settles this delivery, and no other. */
  public long token(int index) {
    return delivery(index, TOKEN);
  }

  /** Returns the id of the event's queue. */
  public long queue(int index) {
    return delivery(index, QUEUE);
  }

  /** Returns the host's id for the event. */
  public long eventId(int index) {
    return delivery(index, EVENT_ID);
  }

  /** Returns the event's size. */
  public long sizeBytes(int index) {
    return delivery(index, SIZE);
  }

  /** Returns which attempt this is: 1 for an event that has never failed. */
  public int attempt(int index) {
    return (int) delivery(index, ATTEMPT);
  }

  /** Returns the id of the queue that the {@link #reason} is about, or 0. */
  public long reasonQueue() {
    return words[REASON_QUEUE];
  }

  private long delivery(int index, int field) {
    return words[SUMMARY_WORDS + Arguments.index(index, size()) * DELIVERY_WORDS + field];
  }

  private static int checked(int capacity) {
    if (capacity < 1 || capacity > MAX_CAPACITY) {
      throw new InvalidArgumentException(
          "the capacity is " + capacity + ", not from 1 to " + MAX_CAPACITY);
    }
    return capacity;
  }
}
