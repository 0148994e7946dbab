package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.ConfigNode;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.common.rpc.thrift.TRegionReplicaSet;

/**
 * Keeps the other replicas up to date with a leader's commits.
 *
 * <p>The host tells them of a commit only if it has told of none for 5 s. So they never hear of the
 * last ones before a lull, and a replica that was down or is new hears nothing until the next. A
 * successor repeats those rows, or takes them for lost.
 */
public final class TellProgress extends Repair {
  static final String NAME = "tell-progress";

  /** For replicas that were down at the last commit. */
  private static final long AGAIN_NANOS = TimeUnit.SECONDS.toNanos(10);

  /** Those that this thread is telling. */
  private static final ThreadLocal<Set<Integer>> AUDIENCE =
      ThreadLocal.withInitial(Collections::emptySet);

  private static final long NEWCOMER_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static volatile TellProgress installed;

  /** Each queue that has led; null until it had a peer to tell. Guarded by this object. */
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

    private final Future<?> telling;

    Told(Map<?, ?> progress, Set<Integer> replicas, Future<?> telling) {
      this.progress = progress;
      this.replicas = replicas;
      this.telling = telling;
    }

    /** A replica that hangs holds the telling up, and no more is queued behind it. */
    boolean isOutdatedBy(Map<?, ?> now, Set<Integer> nowReplicas) {

      return telling.isDone()
          && (!progress.equals(now)
              || !replicas.equals(nowReplicas)
              || System.nanoTime() - atNanos >= AGAIN_NANOS);
    }
  }

  public TellProgress() {
    super(NAME, ConsensusBroker.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.COMMITS, "lastBroadcastTime");
  }

  @Override
  public void describe(Weave weave) {
    weave.uses(TellProgress.class);
    Replicas.describe(weave);
    weave
        .on(Names.COMMITS)
        .implement(TellingView.class)
        .filterCall("doBroadcast", 5, "getRegionReplicaSet", TellProgress.class, "withNewcomers");
    weave.on(Names.REPLICA).advise("buildSyncLogChannel", 2, PeerAdded.class);
    weave.prepare(
        () -> {
          installed = this;
          Hooks.get().addUpkeep(this::tend);
        });
  }

  /** A small Region's migration can be over before the next upkeep, so it waits for this. */
  public static void tellNewcomer(Object replica) {
    await(installed.tellAllOf(replica));
  }

  private synchronized List<Future<?>> tellAllOf(Object replica) {
    List<Future<?>> tellings = new ArrayList<>();
    for (QueueView queue : new ArrayList<>(toldByQueue.keySet())) {
      if (queue.isActive()
          && !queue.isClosed()
          && replica.equals(((Replicas.MemberView) queue).weirMembers())) {
        tellings.add(beginTelling(queue));
      }
    }
    return tellings;
  }

  private static void await(List<Future<?>> tellings) {
    long endNanos = System.nanoTime() + NEWCOMER_NANOS;
    try {
      for (Future<?> telling : tellings) {
        telling.get(endNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      Log.warn(
          "a new replica has not heard of the progress, and may count committed rows as lost", e);
    }
  }

  private synchronized void tend(QueueView queue) {
    if (!queue.isActive() || !queue.weirAwake()) {
      return;
    }
    Told told = toldByQueue.get(queue);
    toldByQueue.put(queue, told);
    Set<Integer> replicas = Replicas.of(queue);
    if (replicas.size() > 1
        && (told == null || told.isOutdatedBy(Positions.committed(queue), replicas))) {
      Future<?> unused = beginTelling(queue);
    }
  }

  private Future<?> beginTelling(QueueView queue) {
    Map<?, ?> progress = Positions.committed(queue);
    Set<Integer> replicas = Replicas.of(queue);
    ExecutorService teller = ((TellingView) queue.weirCommits()).weirTeller();
    Future<?> telling = teller.submit(() -> tell(queue, replicas));
    toldByQueue.put(queue, new Told(progress, replicas, telling));
    return telling;
  }

  /** Reads the progress anew, as a seek may have moved it back meanwhile. */
  private static void tell(QueueView queue, Set<Integer> replicas) {
    AUDIENCE.set(replicas);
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
    AUDIENCE.remove();
  }

  /** The host's cached route learns of a migrated replica only when that may already lead. */
  public static List<TRegionReplicaSet> withNewcomers(
      List<TRegionReplicaSet> routes, Object commits) {
    if (routes.isEmpty()) {
      return routes;
    }
    TRegionReplicaSet route = routes.get(0).deepCopy();
    Set<Integer> missing = new HashSet<>(AUDIENCE.get());
    route.getDataNodeLocations().forEach(known -> missing.remove(known.getDataNodeId()));
    for (int node : missing) {
      try {
        ConfigNode.ask(client -> client.getDataNodeConfiguration(node))
            .getDataNodeConfigurationMap()
            .values()
            .forEach(found -> route.addToDataNodeLocations(found.getLocation()));
      } catch (IOException toldAgainSoon) {
        break;
      }
    }
    return Collections.singletonList(route);
  }

  static final class PeerAdded {
    private PeerAdded() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object replica) {
      tellNewcomer(replica);
    }
  }
}
