package io.weir;

/** No topic, Region, consumer or event has the name given. */
public final class NotFoundException extends WeirException {
  private static final long serialVersionUID = 1L;

  NotFoundException(String message) {
    super(message);
  }
}
