package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.HashMap;
import java.util.Map;

/** What a replica knows of the nodes that have written to its Region. */
public final class Writers {
  public static final String TRACKER = "org.apache.iotdb.consensus.iot.WriterSafeFrontierTracker";
  public static final String STATE = TRACKER + "$WriterFrontierState";

  /** {@code ConsensusPrefetchingQueue}. */
  public interface ReplicatedView {
    @Reads("serverImpl")
    WrittenReplicaView weirReplica();
  }

  /** {@code IoTConsensusServerImpl}. */
  public interface WrittenReplicaView {
    @Calls("getWriterSafeFrontierTracker")
    WritersView weirWriters();
  }

  /** {@code WriterSafeFrontierTracker}, whose monitor guards its states. */
  public interface WritersView {
    @Reads("states")
    Map<Integer, WriterView> weirByNode();
  }

  /** {@code WriterSafeFrontierTracker.WriterFrontierState}. */
  public interface WriterView {
    @Reads("appliedLocalSeq")
    long weirAppliedEntries();
  }

  private Writers() {}

  public static void describe(Weave weave) {
    weave.on(Names.CONSENSUS_QUEUE).implement(ReplicatedView.class);
    weave.on(Names.REPLICA).implement(WrittenReplicaView.class);
    weave.on(TRACKER).implement(WritersView.class);
    weave.on(STATE).implement(WriterView.class);
  }

  /** By node, the number of its last entry that this replica has applied since it started. */
  public static Map<Integer, Long> applied(QueueView queue) {
    WritersView writers = ((ReplicatedView) queue).weirReplica().weirWriters();
    Map<Integer, Long> applied = new HashMap<>();
    synchronized (writers) {
      writers
          .weirByNode()
          .forEach((node, writer) -> applied.put(node, writer.weirAppliedEntries()));
    }
    return applied;
  }

  /** A count that rises with each entry that another node wrote to this replica. */
  public static long replicated(QueueView queue) {
    Map<Integer, Long> applied = applied(queue);
    applied.remove(DataNodeFacts.nodeId());
    return applied.values().stream().mapToLong(Long::longValue).sum();
  }
}
