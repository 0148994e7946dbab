package io.weir;

/** An id was removed, or belongs to another group. */
public final class UnknownIdException extends WeirException {
  private static final long serialVersionUID = 1L;

  UnknownIdException(String message) {
    super(message);
  }
}
