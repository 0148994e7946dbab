package io.weir.testbed.scenario;

import io.weir.testbed.cluster.Host;

/** A topic's mode, which chooses its broker. */
public enum Mode {
  LIVE,
  SNAPSHOT,
  CONSENSUS;

  /**
   * Whether a node that restarts without the agent serves such a topic. Some builds serve nothing,
   * and the consensus broker binds no queue and frees its WAL unread.
   */
  public boolean isServedWithoutAgent() {
    return this != CONSENSUS && Host.hasSubscriptionOn();
  }
}
