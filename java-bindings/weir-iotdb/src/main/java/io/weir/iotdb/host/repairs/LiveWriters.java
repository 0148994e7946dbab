package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Views.RuntimeStateView;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.common.rpc.thrift.TConsensusGroupId;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;

/**
 * Keeps a new leader from waiting for a dead one.
 *
 * <p>A queue holds entries back until the previous leader has caught up in time, unless the
 * ConfigNode says that it is down. That message follows the route change but is often stamped
 * before it. The host then ignores it, and the Region delivers nothing more. Its list of live
 * writers is made when it is sent, so it is good whenever the leader is the current one.
 */
public final class LiveWriters extends Repair {

  /** {@code SubscriptionBrokerAgent}. */
  public interface AgentView {
    @Calls("setActiveWritersForRegion")
    void weirSetWriters(Object regionId, Set<Integer> nodeIds);
  }

  public LiveWriters() {
    super("live-writers", ConsensusBroker.NAME);
  }

  /** The host orders its news by these versions. */
  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.CONSENSUS_SETUP, "regionRuntimeVersion");
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.CONSENSUS_SETUP).advise("applyRuntimeState", 2, AfterState.class);
    weave.on(Names.BROKER_AGENT).implement(AgentView.class);
  }

  /** The two maps are the host's, by Region. */
  public static void takeFromIgnored(
      TConsensusGroupId id,
      Object hostState,
      Map<Object, Long> versions,
      Map<Object, Set<Integer>> writers) {
    RuntimeStateView state = (RuntimeStateView) hostState;
    ConsensusGroupId region = ConsensusGroupId.Factory.createFromTConsensusGroupId(id);
    if (state.getRuntimeVersion() < versions.getOrDefault(id, 0L)
        && Hooks.get().isLeader(region, state.getPreferredWriterNodeId())) {
      Log.info(
          region + " takes the late news of its live writers: " + state.getActiveWriterNodeIds());
      writers.put(id, state.getActiveWriterNodeIds());
      Object agent = SubscriptionAgent.broker();
      ((AgentView) agent).weirSetWriters(region, state.getActiveWriterNodeIds());
    }
  }

  static final class AfterState {
    private AfterState() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) TConsensusGroupId id,
        @Advice.Argument(1) Object state,
        @Advice.FieldValue("regionRuntimeVersion") Map<Object, Long> versions,
        @Advice.FieldValue("regionActiveWriterNodeIds") Map<Object, Set<Integer>> writers) {
      takeFromIgnored(id, state, versions, writers);
    }
  }
}
