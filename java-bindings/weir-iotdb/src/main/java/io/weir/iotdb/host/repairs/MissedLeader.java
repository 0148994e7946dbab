package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.ConfigNode;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.HostMember;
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
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.db.protocol.client.ConfigNodeClient;

/**
 * Corrects a queue's leader when the news of a change went astray.
 *
 * <p>The host reads a Region's leader before it binds a queue, and applies it afterwards. News that
 * comes between the two is overwritten, and is not sent again. The queue keeps the old leader, or
 * none, and no node delivers the Region. So the queues are compared with the ConfigNode's routes.
 */
public final class MissedLeader extends Repair {
  /** The stamp of a route that is asked for here. It leaves the order of real news as it is. */
  private static final long AGAIN = -1;

  private static final long LOOK_MS = 1000;

  /** While no queue is in doubt, only each tenth look asks the ConfigNode. */
  private static final int QUIET_LOOKS = 10;

  /** The queues that the upkeep has come by since the last look. */
  private final Set<QueueView> bound = ConcurrentHashMap.newKeySet();

  /**
   * The queues that differed from their route last time, which may have been a change under way.
   */
  private Set<QueueView> differed = Collections.emptySet();

  private long looks;
  private HostMember routeChanged;

  public MissedLeader() {
    super("missed-leader", ConsensusBroker.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.CONSENSUS_SETUP, "lastKnownPreferredWriter");
  }

  @Override
  public void describe(Weave weave) {
    weave.uses(MissedLeader.class);

    routeChanged =
        weave
            .on(Names.CONSENSUS_SETUP)
            .advise("onRegionRouteChanged", 2, Anew.class)
            .staticMethod("onRegionRouteChanged", 2);
    // A thread of its own, since a ConfigNode that is down would hold up the other repairs.
    weave.prepare(
        () -> {
          Hooks.get().addUpkeep(bound::add);
          Chore.start("weir-routes", LOOK_MS, "cannot ask the ConfigNode who leads", this::look);
        });
  }

  private void look() throws IOException {
    List<QueueView> queues = new ArrayList<>(bound);
    queues.forEach(bound::remove);
    if (queues.isEmpty()
        || (++looks % QUIET_LOOKS != 0
            && differed.isEmpty()
            && queues.stream()
                .allMatch(
                    queue -> Hooks.get().isLeader(queue.weirRegionId(), queue.weirLeader())))) {
      return;
    }
    Map<TConsensusGroupId, TRegionReplicaSet> routes =
        ConfigNode.ask(ConfigNodeClient::getLatestRegionRouteMap).getRegionRouteMap();
    Set<QueueView> differ = new HashSet<>();
    for (QueueView queue : queues) {
      TConsensusGroupId region =
          ((ConsensusGroupId) queue.weirRegionId()).convertToTConsensusGroupId();
      TRegionReplicaSet route = routes == null ? null : routes.get(region);
      if (route != null && !isLedBy(route, queue.weirLeader())) {
        differ.add(queue);
        if (differed.contains(queue)) {
          Log.info(queue.weirRegionId() + " takes its leader from the ConfigNode's routes");
          routeChanged.call(Collections.singletonMap(region, route), AGAIN);
        }
      }
    }
    differed = differ;
  }

  private static boolean isLedBy(TRegionReplicaSet route, int node) {
    return route.getDataNodeLocationsSize() == 0
        || route.getDataNodeLocations().get(0).getDataNodeId() == node;
  }

  /** The host passes over a route that names the leader that it believes it has applied. */
  static final class Anew {
    private Anew() {}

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
