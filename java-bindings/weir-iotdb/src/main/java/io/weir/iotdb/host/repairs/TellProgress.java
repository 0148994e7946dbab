package io.weir.iotdb.host.repairs;

import java.util.Set;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the other replicas up to date with a leader's commits.
 *
 * <p>The host tells them of a commit only if it has told of none for 5 s. So they never hear of the
 * last ones before a lull, and a replica that was down or is new hears nothing until the next. A
 * successor repeats those rows, or takes them for lost.
 */
public final class TellProgress extends Repair {
  /** For replicas that were down at the last commit. */
  private static final long AGAIN_NANOS = TimeUnit.SECONDS.toNanos(10);

/** The host tells the replicas on its cached route, which learns of a new one late. */
private static final long NEW_ROUTE_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** Used by the upkeep's thread alone. */
  private final Map<QueueView, Told> toldByQueue = new WeakHashMap<>();

  /** {@code ConsensusSubscriptionCommitManager}. */
  public interface TellingView {
    @Reads("broadcastExecutor")
    ExecutorService weirTeller();

    @Calls("doBroadcast")
    void weirTell(String group, String topic, Object regionId, Object position, Object writer);
  }

  private static final class Told {
private final long atNanos = System.nanoTime();
private final Map<?, ?> progress;
private final Set<Integer> replicas;
private final long replicasSinceNanos;
private final Future<?> telling;

Told(Map<?, ?> progress, Set<Integer> replicas, Told before, Future<?> telling) {
this.progress = progress;
this.replicas = replicas;
this.replicasSinceNanos = before != null && before.replicas.equals(replicas) ? before.replicasSinceNanos : atNanos;
this.telling = telling;
}

/** A replica that hangs holds the telling up, and no more is queued behind it. */
boolean isOutdatedBy(Map<?, ?> now, Set<Integer> nowReplicas) {
long nowNanos = System.nanoTime();
return telling.isDone() && (!progress.equals(now) || !replicas.equals(nowReplicas) || nowNanos - replicasSinceNanos < NEW_ROUTE_NANOS || nowNanos - atNanos >= AGAIN_NANOS);
}
}

public TellProgress() {
    super("tell-progress", ConsensusBroker.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.COMMITS, "lastBroadcastTime");
  }

  @Override
  public void describe(Weave weave) {
    weave.uses(TellProgress.class);
    Replicas.describe(weave);
    weave.on(Names.COMMITS).implement(TellingView.class);
    weave.prepare(() -> Hooks.get().addUpkeep(this::tend));
  }

  private void tend(QueueView queue) {
    Set<Integer> replicas = Replicas.of(queue); if (!queue.isActive() || !queue.weirAwake() || replicas.size() < 2) {
      return;
    }
    Map<?, ?> progress = Positions.committed(queue);
    Told told = toldByQueue.get(queue);
    if (told == null || told.isOutdatedBy(progress, replicas)) {
      ExecutorService teller = ((TellingView) queue.weirCommits()).weirTeller();
      toldByQueue.put(queue, new Told(progress, replicas, told, teller.submit(() -> tell(queue))));
    }
  }

  /** Reads the progress anew, as a seek may have moved it back meanwhile. */
  private static void tell(QueueView queue) {
    TellingView commits = (TellingView) queue.weirCommits();
    Positions.committed(queue)
        .forEach(
            (writer, position) ->
                commits.weirTell(
                    queue.getConsumerGroupId(),
                    queue.getTopicName(),
                    queue.weirRegionId(),
                    position,
                    writer));
  }
}
