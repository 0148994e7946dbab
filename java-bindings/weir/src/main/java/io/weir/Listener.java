package io.weir;

/**
 * Hears what happens in a {@link Broker}.
 *
 * @param <E> the host's event type
 */
@FunctionalInterface
public interface Listener<E> {
  /**
   * Receives one notice, on a thread that is calling the broker, with no Weir lock held. It may
   * call the broker. What it throws is logged, and does not fail that thread's call.
   */
  void notice(Notice<E> notice);
}
