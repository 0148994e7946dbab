package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import java.util.HashSet;
import java.util.Set;

/**
 * Keeps a leader from waiting for a replica that has been migrated away.
 *
 * <p>A queue holds entries back until the previous leader has caught up in time. One that has left
 * the Region never does, and nobody tells the queue: the Region delivers nothing more.
 */
public final class GoneWriters extends Repair {
  /** {@code ConsensusPrefetchingQueue}. */
  public interface WaitingView {

    void setActiveWriterNodeIds(Set<Integer> nodeIds);
  }

  public GoneWriters() {
    super("gone-writers", ConsensusBroker.NAME);
  }

  /** The host waits only for writers in this set. */
  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.CONSENSUS_QUEUE, "runtimeActiveWriterNodeIds");
  }

  @Override
  public void describe(Weave weave) {
    weave.uses(GoneWriters.class);
    Replicas.describe(weave);
    weave.on(Names.CONSENSUS_QUEUE).implement(WaitingView.class);
    weave.prepare(() -> Hooks.get().addUpkeep(GoneWriters::tend));
  }

  private static void tend(QueueView queue) {
    Set<Integer> writers = new HashSet<>(Replicas.live(queue));
    if (queue.isActive() && writers.retainAll(Replicas.of(queue))) {
      ((WaitingView) queue).setActiveWriterNodeIds(writers);
    }
  }
}
