package io.weir;

/**
 * Knows how far behind a queue is that the host keeps. A {@link Broker} calls it on the calling
 * thread, with no Weir lock held; several threads may do so at once.
 */
@FunctionalInterface
public interface BacklogSource {
  /** Fills in the queue's backlog as it is now. The object is valid only during this call. */
  void report(Backlog backlog);
}
