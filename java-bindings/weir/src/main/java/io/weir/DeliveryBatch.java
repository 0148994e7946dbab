package io.weir;

/** Receives the result of {@link Group#poll}. Reusable; not thread-safe. */
public final class DeliveryBatch extends PollResult {
  final int capacity;

  /** Makes room for that many events, from 1 to 65,536. No poll returns more into this batch. */
  public DeliveryBatch(int capacity) {
    super(checked(capacity));
    this.capacity = capacity;
  }

  @Override
  public int size() {
    return (int) deliveries();
  }

  /** Returns the token that settles this delivery, and no other. */
  public long token(int index) {
    return delivery(index, Native.DELIVERY_TOKEN);
  }

  /** Returns the id of the event's queue. */
  public long queue(int index) {
    return delivery(index, Native.DELIVERY_QUEUE);
  }

  /** Returns the host's id for the event. */
  public long eventId(int index) {
    return delivery(index, Native.DELIVERY_EVENT_ID);
  }

  /** Returns the event's size. */
  public long sizeBytes(int index) {
    return delivery(index, Native.DELIVERY_SIZE_BYTES);
  }

  /** Returns which attempt this is: 1 for an event that has never failed. */
  public int attempt(int index) {
    return (int) delivery(index, Native.DELIVERY_ATTEMPT);
  }

  /** Returns the id of the queue that the {@link #reason} is about, or 0. */
  public long reasonQueue() {
    return reasonQueueId();
  }

  private long delivery(int index, int field) {
    return words[wordsFor(Arguments.index(index, size())) + field];
  }

  private static int checked(int capacity) {
    if (capacity < 1 || capacity > Native.MAX_RESPONSE_EVENTS) {
      throw new InvalidArgumentException(
          "the capacity is " + capacity + ", not from 1 to " + Native.MAX_RESPONSE_EVENTS);
    }
    return capacity;
  }
}
