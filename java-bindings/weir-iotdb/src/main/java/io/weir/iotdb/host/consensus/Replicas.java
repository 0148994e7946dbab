package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.stream.Collectors;
import org.apache.iotdb.consensus.common.Peer;

/** This node's replica of a queue's Region, and the nodes that hold the others. */
public final class Replicas {
  /** {@code ConsensusPrefetchingQueue}. */
  public interface MemberView {
    @Reads("serverImpl")
    MembersView weirMembers();

    /** The replicas that are up, by the ConfigNode's last news. */
    @Reads("runtimeActiveWriterNodeIds")
    Set<Integer> weirLiveWriters();
  }

  /** {@code IoTConsensusServerImpl}. */
  public interface MembersView {
    List<Peer> getConfiguration();

    long getSearchIndex();

    /** Held throughout each write that this node numbers. */
    @Reads("stateMachineLock")
    Lock weirWriteLock();
  }

  private Replicas() {}

  public static void describe(Weave weave) {
    weave.on(Names.CONSENSUS_QUEUE).implement(MemberView.class);
    weave.on(Names.REPLICA).implement(MembersView.class);
  }

  /** The index of this node's last write that is over. The WAL may have parts of the next. */
  public static long lastFinishedWrite(QueueView queue) {
    return ((MemberView) queue).weirMembers().getSearchIndex();
  }

  public static Set<Integer> live(QueueView queue) {
    return ((MemberView) queue).weirLiveWriters();
  }

  public static Set<Integer> of(QueueView queue) {
    return ((MemberView) queue)
        .weirMembers().getConfiguration().stream().map(Peer::getNodeId).collect(Collectors.toSet());
  }
}
