package io.weir;

/** No topic, Region, consumer or parked event has the name given. */
public final class NotFoundException extends WeirException {
  private static final long serialVersionUID = 1L;

  NotFoundException(String message) {
    super(message);
  }
}
