package io.weir;

/** A call was refused, and changed nothing. The subclass and the message name the cause. */
public abstract class WeirException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  WeirException(String message) {
    super(message);
  }
}
