package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.consensus.Positions.StampView;
import java.util.HashMap;
import java.util.Map;

/** Each node's first entry in a stretch of the WAL. Nameless entries before it may be its too. */
public final class FirstEntries {
  private final Map<Integer, Long> byNode = new HashMap<>();
  private long nameless;

  public synchronized void note(Object request) {
    StampView entry = (StampView) request;
    int node = CrashedWal.nodeOf(entry.getNodeId());
    if (node < 0) {
      nameless++;
    } else {
      byNode.putIfAbsent(
          node, entry.getProgressLocalSeq() - (node == DataNodeFacts.nodeId() ? 0 : nameless));
    }
  }

  /** Lowers each node's figure to its first entry here, or by the nameless ones if it has none. */
  synchronized void lower(Map<Integer, Long> first) {
    first.replaceAll(
        (node, entry) ->
            node == DataNodeFacts.nodeId() || byNode.containsKey(node) ? entry : entry - nameless);
    byNode.forEach((node, entry) -> first.merge(node, entry, Math::min));
  }
}
