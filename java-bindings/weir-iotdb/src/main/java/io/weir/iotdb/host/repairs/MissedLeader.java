package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.ConfigNode;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.HostMember;
import io.weir.iotdb.weave.Weave;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.common.rpc.thrift.TConsensusGroupId;
import org.apache.iotdb.common.rpc.thrift.TRegionReplicaSet;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.db.protocol.client.ConfigNodeClient;

/**
 * Activates a queue whose node leads its Region, when the news of that went astray.
 *
 * <p>The host reads a Region's leader before it binds a queue, and applies it afterwards. News that
 * comes between the two is overwritten, and is not sent again: the queue stays inactive.
 */
public final class MissedLeader extends Repair {
  /** The stamp of a route that is asked for here. It leaves the order of real news as it is. */
  private static final long AGAIN = -1;

  /** One look may fall into a change that is under way. */
  private static final int LOOKS = 2;

  /** Used by the upkeep's thread alone. */
  private final Map<QueueView, Integer> looksByQueue = new WeakHashMap<>();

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
    weave.prepare(() -> Hooks.get().addUpkeep(this::tend));
  }

  private void tend(QueueView queue) {
    if (queue.weirLeader() >= 0) {
      looksByQueue.remove(queue);
    } else if (looksByQueue.merge(queue, 1, Integer::sum) % LOOKS == 0) {
      askForLeader(((ConsensusGroupId) queue.weirRegionId()).convertToTConsensusGroupId());
    }
  }

  private void askForLeader(TConsensusGroupId region) {
    try {
      Map<TConsensusGroupId, TRegionReplicaSet> routes =
          ConfigNode.ask(ConfigNodeClient::getLatestRegionRouteMap).getRegionRouteMap();
      if (routes != null && routes.containsKey(region)) {
        routeChanged.call(Collections.singletonMap(region, routes.get(region)), AGAIN);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot ask the ConfigNode who leads " + region, e);
    }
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
