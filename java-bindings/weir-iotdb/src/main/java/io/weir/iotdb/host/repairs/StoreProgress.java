package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.host.consensus.Upkeep;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusSubscriptionCommitManager;

/**
 * Stores a Region's committed progress within seconds of a commit, and when the node stops.
 *
 * <p>The host stores it at every hundredth commit, and not when the node stops. After a restart the
 * rows of the other commits come again, or are taken for lost if the WAL has let them go.
 */
public final class StoreProgress extends Repair implements Upkeep.Step {
  private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** A queue's lock or the disk must not keep the node from stopping. */
  private static final long LONGEST_STOP_MS = 5_000;

  private final Map<Object, Stored> storedByQueue =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** {@code ConsensusSubscriptionCommitManager}. */
  public interface StoringView {
    @Calls("getCommitStateKey")
    Object weirKey(String group, String topic, String region);

    @Calls("persistRegionProgress")
    void weirStore(
        Object key, ConsensusSubscriptionCommitManager.ConsensusSubscriptionCommitState state);
  }

  private static final class Stored {
    private final long atNanos;
    private final Map<?, ?> progress;

    Stored(Map<?, ?> progress, long atNanos) {
      this.atNanos = atNanos;
      this.progress = progress;
    }
  }

  private final Upkeep upkeep;
  private final Clock clock;

  public StoreProgress(Upkeep upkeep, Clock clock) {
    super("store-progress", ConsensusBroker.NAME);
    this.upkeep = upkeep;
    this.clock = clock;
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.COMMITS, "persistProgressIfNeeded");
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.COMMITS).implement(StoringView.class);
    upkeep.add(weave, this);
    weave.prepare(() -> Runtime.getRuntime().addShutdownHook(new Thread(this::stop)));
  }

  private void stop() {
    Thread storing = new Thread(this::storeChanged, "weir-last-progress");
    storing.start();
    try {
      storing.join(LONGEST_STOP_MS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void storeChanged() {
    Map<Object, Stored> all;
    synchronized (storedByQueue) {
      all = new HashMap<>(storedByQueue);
    }
    Chore.forEach(
        all.keySet(),
        key -> {
          ConsensusPrefetchingQueue queue = (ConsensusPrefetchingQueue) key;
          QueueView.whileOpen(
              queue,
              () -> {
                if (!all.get(key)
                    .progress
                    .equals(Positions.committed(queue).getWriterPositions())) {
                  store(queue);
                }
              });
        });
  }

  @Override
  public void tend(ConsensusPrefetchingQueue queue) {
    if (isDue(queue, Positions.committed(queue).getWriterPositions())) {
      // The host closes a queue before it deletes the progress, which must not come back.
      QueueView.whileOpen(queue, () -> store(queue));
    }
  }

  /** If it is, that progress counts as stored. */
  boolean isDue(Object queue, Map<?, ?> progress) {
    Stored stored = storedByQueue.get(queue);
    boolean due =
        !progress.isEmpty()
            && (stored == null
                || (!stored.progress.equals(progress)
                    && clock.nanosSince(stored.atNanos) >= PERIOD_NANOS));
    if (due) {
      storedByQueue.put(queue, new Stored(progress, clock.nanos()));
    }
    return due;
  }

  private static void store(ConsensusPrefetchingQueue queue) {
    ConsensusSubscriptionCommitManager commits = QueueView.of(queue).weirCommits();
    StoringView view = (StoringView) commits;
    String group = queue.getConsumerGroupId();
    String topic = queue.getTopicName();
    view.weirStore(
        view.weirKey(group, topic, queue.getConsensusGroupId().toString()),
        commits.getOrCreateState(group, topic, queue.getConsensusGroupId()));
  }
}
