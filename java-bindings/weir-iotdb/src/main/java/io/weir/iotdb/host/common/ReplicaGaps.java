package io.weir.iotdb.host.common;

import io.weir.iotdb.replica.Gaps;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iotdb.common.rpc.thrift.TSStatus;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.commons.consensus.index.ComparableConsensusRequest;
import org.apache.iotdb.commons.consensus.index.ProgressIndex;
import org.apache.iotdb.commons.utils.RetryUtils;
import org.apache.iotdb.db.storageengine.dataregion.DataRegion;

/** The {@link Gaps} of this node's replicas, in the host's terms. */
public final class ReplicaGaps {
  private ReplicaGaps() {}

  private static Optional<Gaps> gapsOf(int region) {
    return LocalReplica.of(region).map(PeerSeams::gapsOf);
  }

  /** The node and number of a peer's write; empty for all else. */
  private static Map<Integer, Long> ofPeer(Object write) {
    Map<Integer, Long> entry =
        write instanceof ComparableConsensusRequest
            ? Stamps.lastEntries(((ComparableConsensusRequest) write).getProgressIndex())
            : Collections.emptyMap();
    return entry.containsKey(DataNodeFacts.nodeId()) ? Collections.emptyMap() : entry;
  }

  public static void applies(DataRegion data, Object write) {
    ofPeer(write).forEach((node, number) -> applies(data.getDataRegionId(), node, number));
  }

  private static void applies(int region, int node, long number) {
    gapsOf(region).ifPresent(gaps -> gaps.applies(node, number, () -> lastStored(region, node)));
  }

  private static long lastStored(int region, int node) {
    return Stamps.lastEntry(Stamps.ofFiles(new DataRegionId(region)), node);
  }

  public static void applied(DataRegion data, Object write, TSStatus result) {
    Map<Integer, Long> entry = ofPeer(write);
    if (!entry.isEmpty()) {
      boolean comesAgain = RetryUtils.needRetryForWrite(result.getCode());
      gapsOf(data.getDataRegionId())
          .ifPresent(gaps -> entry.forEach(comesAgain ? gaps::refused : gaps::applied));
    }
  }

  /** Tells the progress of a pipe topic that would cover an entry which is missing now. */
  public static Predicate<ProgressIndex> reachesGap(String pipe, int region) {
    Map<Integer, Long> missing =
        gapsOf(region)
            .filter(gaps -> Pipes.isOfTopic(pipe))
            .map(Gaps::firstMissing)
            .orElse(Collections.emptyMap());
    return index ->
        missing.entrySet().stream()
            .anyMatch(
                gap -> Stamps.lastEntries(index).getOrDefault(gap.getKey(), 0L) >= gap.getValue());
  }
}
