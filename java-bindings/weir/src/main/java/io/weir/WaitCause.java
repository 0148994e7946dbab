package io.weir;

/** Why nobody is given the events of a Region for now. */
public enum WaitCause {
  /** The Region's previous owner still holds events of it. */
  HANDOVER,
  /** Its owner has gone, and may come back under its name. */
  REJOIN,
  /** Its topic is collecting joins. */
  START,
  /** One that a later native library gives, and this jar does not know. */
  UNKNOWN;

  static final Numbered<WaitCause> NUMBERS = new Numbered<>(WaitCause.class);
}
