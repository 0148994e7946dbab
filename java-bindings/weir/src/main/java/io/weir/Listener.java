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
   *
   * <p>A discard at which it throws is told again in later calls. The frontier does not pass an
   * event that was discarded after its last attempt until this has returned.
   */
  void notice(Notice<E> notice);
}
