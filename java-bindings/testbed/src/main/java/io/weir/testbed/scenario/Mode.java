package io.weir.testbed.scenario;

import io.weir.testbed.cluster.Host;
import java.util.Locale;

/** A topic's mode, which chooses its broker. */
public enum Mode {
  LIVE,
  SNAPSHOT,
  CONSENSUS;

  /** The value of a topic's {@code mode}. */
  public String attribute() {
    return this == CONSENSUS ? "incremental" : name().toLowerCase(Locale.ROOT);
  }

  /** The broker, in a word. */
  public String kind() {
    return this == CONSENSUS ? "consensus" : "pipe";
  }

  /**
   * Whether a node that restarts without the agent serves all of such a topic. The consensus broker
   * frees its WAL unread.
   */
  public boolean isServedWithoutAgent() {
    return this != CONSENSUS && Host.hasSubscriptionOn();
  }
}
