package io.weir;

/** A topic or Region of that name is already there. */
public final class AlreadyExistsException extends WeirException {
  private static final long serialVersionUID = 1L;

  AlreadyExistsException(String message) {
    super(message);
  }
}
