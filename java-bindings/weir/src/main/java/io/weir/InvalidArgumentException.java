package io.weir;

/** An argument or setting is null, negative or otherwise makes no sense. */
public final class InvalidArgumentException extends WeirException {
  private static final long serialVersionUID = 1L;

  InvalidArgumentException(String message) {
    super(message);
  }
}
