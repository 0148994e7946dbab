package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.stream.Collectors;
import org.apache.iotdb.consensus.common.Peer;
import org.apache.iotdb.consensus.iot.IoTConsensusServerImpl;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/** This node's replica of a queue's Region, and the nodes that hold the others. */
public final class Replicas {
  /** {@code ConsensusPrefetchingQueue}. */
  public interface MemberView {
    @Reads("serverImpl")
    IoTConsensusServerImpl weirReplica();

    @Reads("runtimeActiveWriterNodeIds")
    Set<Integer> weirLiveWriters();
  }

  /** {@code IoTConsensusServerImpl}. */
  public interface LockView {
    @Reads("stateMachineLock")
    Lock weirWriteLock();
  }

  private Replicas() {}

  static void describe(Weave weave) {
    weave.on(Names.CONSENSUS_QUEUE).implement(MemberView.class);
    weave.on(Names.REPLICA).implement(LockView.class);
  }

  public static IoTConsensusServerImpl local(ConsensusPrefetchingQueue queue) {
    return ((MemberView) queue).weirReplica();
  }

  /** The nodes that hold one. */
  public static Set<Integer> of(ConsensusPrefetchingQueue queue) {
    return local(queue).getConfiguration().stream()
        .map(Peer::getNodeId)
        .collect(Collectors.toSet());
  }

  /** Those that are up, by the ConfigNode's last news. */
  public static Set<Integer> live(ConsensusPrefetchingQueue queue) {
    return ((MemberView) queue).weirLiveWriters();
  }

  /** Held throughout each write that this node numbers. */
  public static Lock writeLock(ConsensusPrefetchingQueue queue) {
    return ((LockView) local(queue)).weirWriteLock();
  }

  /** The index of this node's last write that is over. The WAL may have parts of the next. */
  public static long lastFinishedWrite(ConsensusPrefetchingQueue queue) {
    return local(queue).getSearchIndex();
  }

  /** The last of those that the WAL has taken. One that failed is there too, but does not count. */
  public static long lastWriteInWal(ConsensusPrefetchingQueue queue) {
    return Math.min(
        QueueView.of(queue).weirWal().getCurrentSearchIndex(), lastFinishedWrite(queue));
  }

  /**
   * By node, its last entry that this replica has applied since it started, with the latest time
   * that it has heard from that node; that is 0 if there is none.
   */
  public static Map<Integer, Position> lastApplied(ConsensusPrefetchingQueue queue) {
    Map<Integer, Position> last = new HashMap<>();
    local(queue)
        .getWriterSafeFrontierTracker()
        .snapshotSafeFrontiers()
        .forEach(
            (node, at) -> last.put(node, new Position(at.getPhysicalTime(), at.getLocalSeq())));
    return last;
  }
}
