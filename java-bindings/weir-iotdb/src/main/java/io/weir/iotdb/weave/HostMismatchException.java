package io.weir.iotdb.weave;

/** The host is not as the agent expects. The message begins with the class. */
final class HostMismatchException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  HostMismatchException(String message) {
    super(message);
  }

  HostMismatchException(String message, Throwable cause) {
    super(message, cause);
  }
}
