package io.weir;

/** Why entries will never be delivered. */
public enum LossCause {
  // Generated from the Rust source by `make generated`.
  /** None of the other causes fits. */
  OTHER(0),
  /** The host deleted the entries before they were read, to bound its log. */
  RETENTION(1),
  /** The Region moved to another node, and its backlog did not move with it. */
  MIGRATION(2),
  /** The subscription ended while it had a backlog. */
  SUBSCRIPTION_DROPPED(3),
  /** The host could not read the entries. */
  UNREADABLE(4),
  /** An operator or a policy gave the entries up. */
  DISCARDED(5);

  private static final LossCause[] ALL = values();

  final int number;

  LossCause(int number) {
    this.number = number;
  }

  static LossCause of(long number) {
    return ALL[(int) number - ALL[0].number];
  }
  // End of the generated code.
}
