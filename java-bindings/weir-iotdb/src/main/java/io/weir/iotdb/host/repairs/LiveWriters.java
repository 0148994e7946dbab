package io.weir.iotdb.host.repairs;

import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.common.rpc.thrift.TConsensusGroupId;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusRegionRuntimeState;

/**
 * Keeps a new leader from waiting for a dead one.
 *
 * <p>A queue holds entries back until the previous leader has caught up in time, unless the
 * ConfigNode says that it is down. That message follows the route change but is often stamped
 * before it. The host then ignores it, and the Region delivers nothing more. Its list of live
 * writers is made when it is sent, so it is good whenever the leader is the current one.
 */
public final class LiveWriters extends Repair {
  private final Leaders leaders;

  public LiveWriters(Leaders leaders) {
    super("live-writers", ConsensusBroker.NAME);
    this.leaders = leaders;
  }

  /** The host orders its news by these versions. */
  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.CONSENSUS_SETUP, "regionRuntimeVersion");
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    weave.on(Names.CONSENSUS_SETUP).advise("applyRuntimeState", 2, AfterState.class);
  }

  /** The two maps are the host's, by Region. */
  public void takeFromIgnored(
      TConsensusGroupId id,
      ConsensusRegionRuntimeState state,
      Map<TConsensusGroupId, Long> versions,
      Map<TConsensusGroupId, Set<Integer>> writers) {

    ConsensusGroupId region = ConsensusGroupId.Factory.createFromTConsensusGroupId(id);
    if (state.getRuntimeVersion() < versions.getOrDefault(id, 0L)
        && leaders.leads(state.getPreferredWriterNodeId(), region.toString())) {
      Log.info(
          region + " takes the late news of its live writers: " + state.getActiveWriterNodeIds());
      writers.put(id, state.getActiveWriterNodeIds());
      SubscriptionAgent.broker().setActiveWritersForRegion(region, state.getActiveWriterNodeIds());
    }
  }

  static final class AfterState {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) TConsensusGroupId id,
        @Advice.Argument(1) ConsensusRegionRuntimeState state,
        @Advice.FieldValue("regionRuntimeVersion") Map<TConsensusGroupId, Long> versions,
        @Advice.FieldValue("regionActiveWriterNodeIds")
            Map<TConsensusGroupId, Set<Integer>> writers) {
      Wired.get(LiveWriters.class).takeFromIgnored(id, state, versions, writers);
    }
  }
}
