package org.apache.iotdb.db.subscription.broker.consensus;

import java.util.Map;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.rpc.subscription.payload.poll.RegionProgress;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterId;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterProgress;

/** Stand-in: a ConfigNode that may be out of reach, and that takes every commit. */
public final class ConsensusSubscriptionCommitManager {
  public volatile boolean reachable = true;

  record ConfigNodeProgressQueryResult(boolean isAvailable, RegionProgress getRegionProgress) {}

  ConfigNodeProgressQueryResult refreshAuthoritativeProgress(
      String group, String topic, ConsensusGroupId region) {
    return new ConfigNodeProgressQueryResult(reachable, new RegionProgress(Map.of()));
  }

  public boolean refreshPendingInitialProgress(
      String group, String topic, ConsensusGroupId region) {
    return reachable;
  }

  public boolean commit(
      String group,
      String topic,
      ConsensusGroupId region,
      WriterId writer,
      WriterProgress progress) {
    return true;
  }
}
