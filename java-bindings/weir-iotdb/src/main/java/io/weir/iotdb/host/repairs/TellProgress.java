package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.ConfigNode;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.Upkeep;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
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
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.consensus.iot.IoTConsensusServerImpl;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterId;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterProgress;

/**
 * Keeps the other replicas up to date with a leader's commits.
 *
 * <p>The host tells them of a commit only if it has told of none for 5 s. So they never hear of the
 * last ones before a lull, and a replica that was down or is new hears nothing until the next. A
 * successor repeats those rows, or takes them for lost.
 */
public final class TellProgress extends Repair implements Upkeep.Step {
  static final String NAME = "tell-progress";

  /** For replicas that were down at the last commit. */
  private static final long AGAIN_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final long NEWCOMER_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** Those that are being told. Only the host's one thread for telling uses it. */
  private Set<Integer> audience = Collections.emptySet();

  /** Each queue that has led; null until it had a peer to tell. Guarded by this object. */
  private final Map<ConsensusPrefetchingQueue, Told> toldByQueue = new WeakHashMap<>();

  /** {@code ConsensusSubscriptionCommitManager}. */
  public interface TellingView {
    @Reads("broadcastExecutor")
    ExecutorService weirTeller();

    @Calls("doBroadcast")
    void weirTell(
        String group,
        String topic,
        ConsensusGroupId regionId,
        WriterProgress position,
        WriterId writer);
  }

  /** What the replicas were last told of one queue. */
  static final class Told {
    private final Clock clock;
    private final long atNanos;
    private final Map<?, ?> progress;
    private final Set<Integer> replicas;

    private final Future<?> telling;

    Told(Map<?, ?> progress, Set<Integer> replicas, Future<?> telling, Clock clock) {
      this.clock = clock;
      this.atNanos = clock.nanos();
      this.progress = progress;
      this.replicas = replicas;
      this.telling = telling;
    }

    /** A replica that hangs holds the telling up, and no more is queued behind it. */
    boolean isOutdatedBy(Map<?, ?> now, Set<Integer> nowReplicas) {

      return telling.isDone()
          && (!progress.equals(now)
              || !replicas.equals(nowReplicas)
              || clock.nanosSince(atNanos) >= AGAIN_NANOS);
    }
  }

  private final Upkeep upkeep;
  private final Clock clock;

  public TellProgress(Upkeep upkeep, Clock clock) {
    super(NAME, ConsensusBroker.NAME);
    this.upkeep = upkeep;
    this.clock = clock;
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.COMMITS, "lastBroadcastTime");
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    weave
        .on(Names.COMMITS)
        .implement(TellingView.class)
        .filterCall("doBroadcast", 5, "getRegionReplicaSet", TellProgress.class, "withNewcomers");
    weave.on(Names.REPLICA).advise("buildSyncLogChannel", 2, PeerAdded.class);
    upkeep.add(weave, this);
  }

  /** A small Region's migration can be over before the next upkeep, so it waits for this. */
  public void tellNewcomer(IoTConsensusServerImpl replica) {
    await(tellAllOf(replica));
  }

  private synchronized List<Future<?>> tellAllOf(IoTConsensusServerImpl replica) {
    List<Future<?>> tellings = new ArrayList<>();
    for (ConsensusPrefetchingQueue queue : new ArrayList<>(toldByQueue.keySet())) {
      if (queue.isActive() && !queue.isClosed() && replica.equals(Replicas.local(queue))) {
        tellings.add(beginTelling(queue));
      }
    }
    return tellings;
  }

  private void await(List<Future<?>> tellings) {
    long endNanos = clock.nanos() + NEWCOMER_NANOS;
    try {
      for (Future<?> telling : tellings) {
        telling.get(endNanos - clock.nanos(), TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException e) {
      Log.warn(
          "a new replica has not heard of the progress, and may count committed rows as lost", e);
    }
  }

  @Override
  public synchronized void tend(ConsensusPrefetchingQueue queue) {
    if (!QueueView.delivers(queue)) {
      return;
    }
    Told told = toldByQueue.get(queue);
    toldByQueue.put(queue, told);
    Set<Integer> replicas = Replicas.of(queue);
    if (replicas.size() > 1
        && (told == null
            || told.isOutdatedBy(Positions.committed(queue).getWriterPositions(), replicas))) {
      Future<?> unused = beginTelling(queue);
    }
  }

  private Future<?> beginTelling(ConsensusPrefetchingQueue queue) {
    Map<?, ?> progress = Positions.committed(queue).getWriterPositions();
    Set<Integer> replicas = Replicas.of(queue);
    ExecutorService teller = ((TellingView) QueueView.of(queue).weirCommits()).weirTeller();
    Future<?> telling = teller.submit(() -> tell(queue, replicas));
    toldByQueue.put(queue, new Told(progress, replicas, telling, clock));
    return telling;
  }

  /** Reads the progress anew, as a seek may have moved it back meanwhile. */
  private void tell(ConsensusPrefetchingQueue queue, Set<Integer> replicas) {
    audience = replicas;
    TellingView commits = (TellingView) QueueView.of(queue).weirCommits();
    Positions.committed(queue)
        .getWriterPositions()
        .forEach(
            (writer, position) ->
                commits.weirTell(
                    queue.getConsumerGroupId(),
                    queue.getTopicName(),
                    queue.getConsensusGroupId(),
                    position,
                    writer));
    audience = Collections.emptySet();
  }

  /** The host's cached route learns of a migrated replica only when that may already lead. */
  public List<TRegionReplicaSet> withNewcomers(List<TRegionReplicaSet> routes, Object commits) {
    if (routes.isEmpty()) {
      return routes;
    }
    TRegionReplicaSet route = routes.get(0).deepCopy();
    Set<Integer> missing = new HashSet<>(audience);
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
    @Advice.OnMethodExit
    static void exit(@Advice.This IoTConsensusServerImpl replica) {
      Wired.get(TellProgress.class).tellNewcomer(replica);
    }
  }
}
