package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.Upkeep;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import java.util.HashSet;
import java.util.Set;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/**
 * Keeps a leader from waiting for a replica that has been migrated away.
 *
 * <p>A queue holds entries back until the previous leader has caught up in time. One that has left
 * the Region never does, and nobody tells the queue: the Region delivers nothing more.
 */
public final class GoneWriters extends Repair implements Upkeep.Step {
  private final Upkeep upkeep;

  public GoneWriters(Upkeep upkeep) {
    super("gone-writers", ConsensusBroker.NAME);
    this.upkeep = upkeep;
  }

  /** The host waits only for writers in this set. */
  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.CONSENSUS_QUEUE, "runtimeActiveWriterNodeIds");
  }

  @Override
  public void describe(Weave weave) {
    upkeep.add(weave, this);
  }

  @Override
  public void tend(ConsensusPrefetchingQueue queue) {
    Set<Integer> writers = new HashSet<>(Replicas.live(queue));
    if (queue.isActive() && writers.retainAll(Replicas.of(queue))) {
      queue.setActiveWriterNodeIds(writers);
    }
  }
}
