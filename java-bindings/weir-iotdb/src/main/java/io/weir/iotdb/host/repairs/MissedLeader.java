package io.weir.iotdb.host.repairs;

import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.host.common.ConfigNode;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.host.consensus.Upkeep;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.common.rpc.thrift.TConsensusGroupId;
import org.apache.iotdb.common.rpc.thrift.TRegionReplicaSet;
import org.apache.iotdb.db.protocol.client.ConfigNodeClient;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusSubscriptionSetupHandler;

/**
 * Corrects a queue's leader when the news of a change went astray.
 *
 * <p>The host reads a Region's leader before it binds a queue, and applies it afterwards. News that
 * comes between the two is overwritten, and is not sent again. The queue keeps the old leader, or
 * none, and no node delivers the Region. So the queues are compared with the ConfigNode's routes.
 */
public final class MissedLeader extends Repair implements Upkeep.Step {
  /** The stamp of a route that is asked for here. It leaves the order of real news as it is. */
  private static final long AGAIN = -1;

  private static final long LOOK_MS = 1000;

  /** While no queue is in doubt, only each tenth look asks the ConfigNode. */
  private static final int QUIET_LOOKS = 10;

  /** The queues that the upkeep has come by since the last look. */
  private final Set<ConsensusPrefetchingQueue> bound = ConcurrentHashMap.newKeySet();

  /**
   * The queues that differed from their route last time, which may have been a change under way.
   */
  private Set<ConsensusPrefetchingQueue> differed = Collections.emptySet();

  private long looks;

  private final Upkeep upkeep;
  private final Leaders leaders;

  public MissedLeader(Upkeep upkeep, Leaders leaders) {
    super("missed-leader", ConsensusBroker.NAME);
    this.upkeep = upkeep;
    this.leaders = leaders;
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.CONSENSUS_SETUP, "lastKnownPreferredWriter");
  }

  @Override
  public void describe(Weave weave) {

    weave.on(Names.CONSENSUS_SETUP).advise("onRegionRouteChanged", 2, Anew.class);
    upkeep.add(weave, this);
    // A thread of its own, since a ConfigNode that is down would hold up the other repairs.
    weave.prepare(
        () ->
            Chore.start("weir-routes", LOOK_MS, "cannot ask the ConfigNode who leads", this::look));
  }

  @Override
  public void tend(ConsensusPrefetchingQueue queue) {
    bound.add(queue);
  }

  private void look() throws IOException {
    List<ConsensusPrefetchingQueue> queues = new ArrayList<>(bound);
    queues.forEach(bound::remove);
    if (queues.isEmpty()
        || (++looks % QUIET_LOOKS != 0
            && differed.isEmpty()
            && queues.stream().allMatch(this::agreesWithNews))) {
      return;
    }
    Map<TConsensusGroupId, TRegionReplicaSet> routes =
        ConfigNode.ask(ConfigNodeClient::getLatestRegionRouteMap).getRegionRouteMap();
    Set<ConsensusPrefetchingQueue> differ = new HashSet<>();
    for (ConsensusPrefetchingQueue queue : queues) {
      TConsensusGroupId region = queue.getConsensusGroupId().convertToTConsensusGroupId();
      TRegionReplicaSet route = routes == null ? null : routes.get(region);
      if (route != null && !isLedBy(route, QueueView.of(queue).weirLeader())) {
        differ.add(queue);
        if (differed.contains(queue)) {
          Log.info(queue.getConsensusGroupId() + " takes its leader from the ConfigNode's routes");
          ConsensusSubscriptionSetupHandler.onRegionRouteChanged(
              Collections.singletonMap(region, route), AGAIN);
        }
      }
    }
    differed = differ;
  }

  private boolean agreesWithNews(ConsensusPrefetchingQueue queue) {
    return leaders.leads(QueueView.of(queue).weirLeader(), queue.getConsensusGroupId().toString());
  }

  private static boolean isLedBy(TRegionReplicaSet route, int node) {
    return route.getDataNodeLocationsSize() == 0
        || route.getDataNodeLocations().get(0).getDataNodeId() == node;
  }

  /** The host passes over a route that names the leader that it believes it has applied. */
  static final class Anew {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) Map<?, ?> routes,
        @Advice.Argument(1) long stamp,
        @Advice.FieldValue("lastKnownPreferredWriter") Map<?, ?> applied) {
      if (stamp == AGAIN) {
        applied.keySet().removeAll(routes.keySet());
      }
    }
  }
}
