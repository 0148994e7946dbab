package io.weir.iotdb.weave;

/**
 * Refuses a client's request on purpose. It is the one thing that an advice can throw into the
 * host, and only through {@link Seams#adviseRefusing}; elsewhere it counts as a failure.
 */
public final class Refusal extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /** The message is for the client. */
  public Refusal(String message) {
    super(message);
  }
}
