package io.weir.iotdb.pipe;

/** A consumer asked for a page that it cannot have. The message is for that consumer. */
public final class PageRefusedException extends Exception {
  private static final long serialVersionUID = 1L;

  PageRefusedException(String message) {
    super(message);
  }

  PageRefusedException(String message, Throwable cause) {
    super(message + ": " + cause, cause);
  }
}
