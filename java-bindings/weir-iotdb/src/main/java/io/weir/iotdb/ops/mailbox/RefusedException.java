package io.weir.iotdb.ops.mailbox;

/** An operator's command cannot be carried out. The message is a sentence for that operator. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public RefusedException(String message) {
    super(message);
  }
}
