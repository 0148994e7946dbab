package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.host.consensus.Writers;
import io.weir.iotdb.weave.HostClasses;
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
  /** Used by the upkeep's thread alone. */
  private final Map<QueueView, Long> readByQueue = new WeakHashMap<>();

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
    Writers.describe(weave);
    WalSync.describe(weave);
    weave.prepare(() -> Hooks.get().addUpkeep(this::tend));
  }

  private void tend(QueueView queue) {
    if (hasNews(queue, () -> Writers.replicated(queue))) {
      WalSync.await(queue.weirWal());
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
}
