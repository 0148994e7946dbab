package io.weir;

/** What set off a change of a Region's owner. */
public enum MoveCause {
  /** A consumer became live for topics. */
  JOINED,
  /** A consumer left, or gave up a topic. */
  LEFT,
  /** A consumer was evicted. */
  EVICTED,
  /** Topics, Regions or their leaders changed. */
  LAYOUT,
  /** A wait ran out, such as a start delay or the wait for a consumer to come back. */
  WAIT_ENDED,
  /** The host stated a Region's last owner. */
  RESTORED,
  /** An idle consumer traded one of its Regions for a backlogged one. */
  LOAD,
  /** An owner let a lease end with nothing settled. */
  SUSPENDED,
  /** One that a later native library gives, and this jar does not know. */
  UNKNOWN;

  static final Numbered<MoveCause> NUMBERS = new Numbered<>(MoveCause.class);
}
