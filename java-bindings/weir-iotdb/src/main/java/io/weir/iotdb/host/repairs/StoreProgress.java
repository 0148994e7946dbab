package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;

/**
 * Stores a Region's committed progress within seconds of a commit.
 *
 * <p>The host stores it at every hundredth commit, and not when the node stops. After a restart the
 * rows of the other commits come again, or are taken for lost if the WAL has let them go.
 */
public final class StoreProgress extends Repair {
  private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** Used by the upkeep's thread alone. */
  private final Map<QueueView, Stored> storedByQueue = new WeakHashMap<>();

  /** {@code ConsensusSubscriptionCommitManager}. */
  public interface StoringView {
    @Calls("getCommitStateKey")
    Object weirKey(String group, String topic, String region);

    @Calls("getOrCreateState")
    Object weirState(String group, String topic, Object regionId);

    @Calls("persistRegionProgress")
    void weirStore(Object key, Object state);
  }

  private static final class Stored {
    private final long atNanos = System.nanoTime();
    private final Map<?, ?> progress;

    Stored(Map<?, ?> progress) {
      this.progress = progress;
    }
  }

  public StoreProgress() {
    super("store-progress", ConsensusBroker.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.COMMITS, "persistProgressIfNeeded");
  }

  @Override
  public void describe(Weave weave) {
    weave.uses(StoreProgress.class);
    weave.on(Names.COMMITS).implement(StoringView.class);
    weave.prepare(() -> Hooks.get().addUpkeep(this::tend));
  }

  private void tend(QueueView queue) {
    Map<?, ?> progress = Positions.committed(queue);
    Stored stored = storedByQueue.get(queue);
    if (!progress.isEmpty()
        && (stored == null
            || (!stored.progress.equals(progress)
                && System.nanoTime() - stored.atNanos >= PERIOD_NANOS))) {
      storedByQueue.put(queue, new Stored(progress));
      // The host closes a queue before it deletes the progress, which must not come back.
      queue.weirLock().readLock().lock();
      try {
        if (!queue.isClosed()) {
          store(queue);
        }
      } finally {
        queue.weirLock().readLock().unlock();
      }
    }
  }

  private static void store(QueueView queue) {
    StoringView commits = (StoringView) queue.weirCommits();
    String group = queue.getConsumerGroupId();
    String topic = queue.getTopicName();
    commits.weirStore(
        commits.weirKey(group, topic, queue.weirRegionId().toString()),
        commits.weirState(group, topic, queue.weirRegionId()));
  }
}
