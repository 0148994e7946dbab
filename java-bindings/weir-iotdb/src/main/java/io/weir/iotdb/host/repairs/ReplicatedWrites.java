package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Wal;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.LongSupplier;

/**
 * Has a leader read the writes that reach it through another node.
 *
 * <p>That happens around a change of leader. The host does not tell its queue of such writes, so
 * they would wait for the next local one.
 */
public final class ReplicatedWrites extends Repair {
  private static final String WRITERS = "org.apache.iotdb.consensus.iot.WriterSafeFrontierTracker";

  /** Used by the upkeep's thread alone. */
  private final Map<QueueView, Long> readByQueue = new WeakHashMap<>();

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

  public ReplicatedWrites() {
    super("replicated-writes", ConsensusBroker.NAME);
  }

  /** No release is known to be without it. */
  @Override
  boolean hasFault(HostClasses host) {
    return true;
  }

  @Override
  public void describe(Weave weave) {
    weave.uses(ReplicatedWrites.class);
    weave.on(Names.CONSENSUS_QUEUE).implement(ReplicatedView.class);
    weave.on(Names.REPLICA).implement(WrittenReplicaView.class);
    weave.on(WRITERS).implement(WritersView.class);
    weave.on(WRITERS + "$WriterFrontierState").implement(WriterView.class);
    weave.prepare(() -> Hooks.get().addUpkeep(this::tend));
  }

  private void tend(QueueView queue) {
    if (hasNews(queue, () -> replicated(queue))) {
      Wal.seal(queue.weirWal());
      queue.weirRequestPrefetch();
    }
  }

  /** True once for each rise of the count, from when the queue leads and has found its place. */
  boolean hasNews(QueueView queue, LongSupplier replicated) {
    if (!queue.isActive() || !queue.weirAwake()) {
      return false;
    }
    long count = replicated.getAsLong();
    Long read = readByQueue.put(queue, count);
    return count != (read == null ? 0 : read);
  }

  /** A count that rises with each entry that another node wrote to this replica. */
  private static long replicated(QueueView queue) {
    int localNode = DataNodeFacts.nodeId();
    WritersView writers = ((ReplicatedView) queue).weirReplica().weirWriters();
    synchronized (writers) {
      return writers.weirByNode().entrySet().stream()
          .filter(writer -> writer.getKey() != localNode)
          .mapToLong(writer -> writer.getValue().weirAppliedEntries())
          .sum();
    }
  }
}
