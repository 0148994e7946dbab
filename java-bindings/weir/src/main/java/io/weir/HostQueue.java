package io.weir;

/**
 * One Region's queue that the host keeps, with its own leases and commits. A {@link Broker} calls
 * it on the calling thread, with no Weir lock held; several threads may do so at once.
 *
 * <p>What a method throws fails the call to the broker that met it, or only this Region if the
 * broker has a {@linkplain Broker.Builder#onQueueFault fault handler}. The next call tries again.
 *
 * @param <E> the host's event type
 */
public interface HostQueue<E> extends BacklogSource {
  /**
   * Takes the next event for the polling consumer, after which it counts as in flight. Each poll
   * that may take from this queue tries it, whatever the report said, unless a limit ends it first.
   *
   * @return the event, or null if none is ready
   */
  E take(PollRequest request);

  /** Returns the event's size in a response. */
  long sizeBytes(E event);

  /** Returns a number by which statuses and notices name the event. */
  default long eventId(E event) {
    return 0;
  }

  /** Returns how many of the event's deliveries have failed. */
  default int failedAttempts(E event) {
    return 0;
  }

  /**
   * Undoes {@link #take}: the event keeps its place, and no failure is counted.
   *
   * @return false if the queue cannot; the event is then sent or nacked, never forgotten
   */
  boolean putBack(String consumer, E event);

  /**
   * Returns whether an event that could not be put back is sent over the budget, not nacked. One
   * that is over the consumer's hard limit is nacked all the same.
   */
  default boolean sendIfStuck(E event) {
    return false;
  }

  /** Fails the delivery of an event that could not be put back. */
  void nack(String consumer, E event);

  /**
   * Gives up a taken event whose attempts are used, under {@link Options.Builder#discardExhausted}.
   * It is called only for a queue that counts {@link #failedAttempts}, which must then override it.
   */
  default void discard(String consumer, E event) {
    throw new UnsupportedOperationException("this queue counts attempts but cannot discard");
  }

  /** Puts back all events that this consumer holds, if any. No failure is counted. */
  default void release(String consumer) {}

  /**
   * Fails all events that this consumer holds, because it has died. Only a queue that counts {@link
   * #failedAttempts} need override this.
   */
  default void nackAll(String consumer) {
    release(consumer);
  }
}
