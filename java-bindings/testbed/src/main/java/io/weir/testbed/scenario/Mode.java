package io.weir.testbed.scenario;

/** A topic's mode, which chooses its broker. */
public enum Mode {
  LIVE,
  SNAPSHOT,
  CONSENSUS
}
