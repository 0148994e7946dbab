package io.weir.iotdb;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.consensus.ConsensusSeams;
import io.weir.iotdb.host.consensus.EnableSubscription;
import io.weir.iotdb.host.current.CurrentSeams;
import io.weir.iotdb.host.released.ReleasedSeams;
import io.weir.iotdb.weave.Weave;

/** Recognises the host and describes its seams. */
final class Hosts {
  private Hosts() {}

  /**
   * Adds the host's seams to the weave, and returns what to call the host in the log.
   *
   * @throws HostMismatchException if this is no host that the agent knows
   */
  static String describe(Weave weave, AgentOptions options) {
    Groups.configure(options, DataNodeFacts.describe(weave));
    if (ReleasedSeams.recognises(weave)) {
      ReleasedSeams.describe(weave);
      return "the pipe broker of IoTDB 2.0.1-beta";
    }
    CurrentSeams.describe(weave);
    if (options.enableSubscription()) {
      EnableSubscription.describe(weave);
    }
    if (!ConsensusSeams.arePresent(weave)) {
      return "IoTDB's pipe broker";
    }
    ConsensusSeams.describe(weave, options);
    return "IoTDB's consensus and pipe brokers";
  }
}
