package io.weir;

/** The call would pass one of Weir's stated limits, or there is not enough native memory. */
public final class LimitExceededException extends WeirException {
  private static final long serialVersionUID = 1L;

  LimitExceededException(String message) {
    super(message);
  }
}
