package io.weir;

/** The group or broker is closed. */
public final class ClosedException extends WeirException {
  private static final long serialVersionUID = 1L;

  ClosedException(String message) {
    super(message);
  }
}
