package io.weir;

/** Why entries will never be delivered. */
public enum LossCause {
  /** None of the other causes fits. */
  OTHER,
  /** The host deleted the entries before they were read, to bound its log. */
  RETENTION,
  /** The Region moved to another node, and its backlog did not move with it. */
  MIGRATION,
  /** The subscription ended while it had a backlog. */
  SUBSCRIPTION_DROPPED,
  /** The host could not read the entries. */
  UNREADABLE,
  /** An operator or a policy gave the entries up. */
  DISCARDED,
  /** One that a later native library gives, and this jar does not know. It cannot be reported. */
  UNKNOWN;

  static final Numbered<LossCause> NUMBERS = new Numbered<>(LossCause.class);

  @SuppressWarnings("EnumOrdinal") // The constants stand in the order of the core's numbers.
  int number() {
    return this == UNKNOWN ? (int) Native.NONE : ordinal();
  }
}
