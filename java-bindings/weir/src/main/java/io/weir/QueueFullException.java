package io.weir;

/** An offer does not fit the queue's capacity. Offer again after some acks. */
public final class QueueFullException extends WeirException {
  private static final long serialVersionUID = 1L;

  QueueFullException(String message) {
    super(message);
  }
}
