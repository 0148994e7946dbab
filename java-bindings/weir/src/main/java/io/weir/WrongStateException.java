package io.weir;

/** The call is out of order, or does not apply to this kind of queue. */
public final class WrongStateException extends WeirException {
  private static final long serialVersionUID = 1L;

  WrongStateException(String message) {
    super(message);
  }
}
