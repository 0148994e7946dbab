package io.weir.iotdb;

import io.weir.iotdb.weave.Weave;

/** Recognises the host and describes its seams. */
final class Hosts {
  private static final String BROKERS = "org.apache.iotdb.db.subscription.broker.";

  private Hosts() {}

  /**
   * Adds the host's seams to the weave, and returns what to call the host in the log.
   *
   * @throws HostMismatchException if this is no host that the agent knows
   */
  static String describe(Weave weave, AgentOptions options) {
    if (weave.on(BROKERS + "SubscriptionPrefetchingQueue").has("enqueueEventToPrefetchingQueue")) {
      return "the pipe broker of IoTDB 2.0.1-beta";
    }
    return weave.has(BROKERS + "ConsensusSubscriptionBroker")
        ? "IoTDB's consensus and pipe brokers"
        : "IoTDB's pipe broker";
  }
}
