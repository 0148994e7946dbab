package io.weir;

/** The verdict on a queue. */
public enum Health {
  // Generated from the Rust source by `make generated`.
  /** This node does not lead the Region. */
  INACTIVE(0),
  /** Nothing is unsettled. */
  CAUGHT_UP(1),
  /** Work is waiting, or may be, and the stall timeout has not passed. */
  CATCHING_UP(2),
  /**
   * Work has waited without progress, or one event has failed, for longer than the stall timeout;
   * or the events of one key leave no room in the queue.
   */
  STALLED(3),
  /** The next event is larger than anyone who may take it can accept. */
  BLOCKED(4);

  private static final Health[] ALL = values();

  final int number;

  Health(int number) {
    this.number = number;
  }

  static Health of(long number) {
    return ALL[(int) number - ALL[0].number];
  }
  // End of the generated code.
}
