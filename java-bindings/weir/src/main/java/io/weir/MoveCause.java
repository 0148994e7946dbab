package io.weir;

/** What set off a change of a Region's owner. */
public enum MoveCause {
  // Generated from the Rust source by `make generated`.
  /** A consumer became live for topics. */
  JOINED(0),
  /** A consumer left, or gave up a topic. */
  LEFT(1),
  /** A consumer was evicted. */
  EVICTED(2),
  /** Topics, Regions or their leaders changed. */
  LAYOUT(3),
  /** A wait ran out, such as a start delay or the wait for a consumer to come back. */
  WAIT_ENDED(4),
  /** The host stated a Region's last owner. */
  RESTORED(5),
  /** An idle consumer traded one of its Regions for a backlogged one. */
  LOAD(6),
  /** An owner let a lease end with nothing settled. */
  SUSPENDED(7);

  private static final MoveCause[] ALL = values();

  final int number;

  MoveCause(int number) {
    this.number = number;
  }

  static MoveCause of(long number) {
    return ALL[(int) number - ALL[0].number];
  }
  // End of the generated code.
}
