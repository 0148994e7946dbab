package io.weir.iotdb.host.repairs;

import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.Upkeep;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.weave.Weave;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.LongSupplier;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/**
 * Has a leader read the writes that reach it through another node.
 *
 * <p>That happens around a change of leader. The host does not tell its queue of such writes, so
 * they would wait for the next local one.
 */
public final class ReplicatedWrites extends Repair implements Upkeep.Step {
  /** Used by the upkeep's thread alone. */
  private final Map<Object, Long> readByQueue = new WeakHashMap<>();

  private final Upkeep upkeep;

  public ReplicatedWrites(Upkeep upkeep) {
    super("replicated-writes", ConsensusBroker.NAME);
    this.upkeep = upkeep;
  }

  @Override
  public void describe(Weave weave) {
    WalSync.describe(weave);
    upkeep.add(weave, this);
  }

  @Override
  public void tend(ConsensusPrefetchingQueue queue) {
    if (hasNews(queue, QueueView.delivers(queue), () -> replicated(queue))) {
      WalSync.await(QueueView.of(queue).weirWal());
      QueueView.of(queue).weirRequestPrefetch();
    }
  }

  /** A count that rises with each entry that another node wrote to this replica. */
  private static long replicated(ConsensusPrefetchingQueue queue) {
    Map<Integer, Position> applied = Replicas.lastApplied(queue);
    applied.remove(DataNodeFacts.nodeId());
    return applied.values().stream().mapToLong(last -> last.number).sum();
  }

  /** True once for each rise of the count, from when the queue leads and has found its place. */
  boolean hasNews(Object queue, boolean delivers, LongSupplier replicated) {
    if (!delivers) {
      return false;
    }
    long count = replicated.getAsLong();
    Long read = readByQueue.put(queue, count);
    return count != (read == null ? 0 : read);
  }
}
