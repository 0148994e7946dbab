package io.weir;

/** Why nobody is given the events of a Region for now. */
public enum WaitCause {
  // Generated from the Rust source by `make generated`.
  /** The Region's previous owner still holds events of it. */
  HANDOVER(0),
  /** Its owner has gone, and may come back under its name. */
  REJOIN(1),
  /** Its topic is collecting joins. */
  START(2);

  private static final WaitCause[] ALL = values();

  final int number;

  WaitCause(int number) {
    this.number = number;
  }

  static WaitCause of(long number) {
    return ALL[(int) number - ALL[0].number];
  }
  // End of the generated code.
}
