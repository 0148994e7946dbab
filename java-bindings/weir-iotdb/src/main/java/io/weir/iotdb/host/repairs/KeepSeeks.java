package io.weir.iotdb.host.repairs;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.Views.CommitsView;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterId;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterProgress;

/**
 * Makes a seek back outlast restarts and changes of leader.
 *
 * <p>The ConfigNode is never told of a seek, and keeps the furthest progress that it has seen. A
 * node that starts or takes the lead goes on from there, and skips what the seek asked for. So the
 * seeks are counted in the {@link Progress} itself, which IoTDB stores and spreads as it is.
 */
@SuppressWarnings("UnusedVariable") // Advice sets an argument by assigning to it.
public final class KeepSeeks extends Repair {
  /** Set while a follower takes its leader's count, which is no seek of its own. */
  private static final ThreadLocal<Boolean> YIELDING = ThreadLocal.withInitial(() -> false);

  /** {@code ConsensusSubscriptionCommitManager}. */
  public interface ResettingView {
    @Calls("resetState")
    void weirReset(String group, String topic, Object regionId, Object progress);
  }

  public KeepSeeks() {
    super("keep-seeks", ConsensusBroker.NAME, NewestProgress.NAME, TellProgress.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return true;
  }

  @Override
  public void describe(Weave weave) {
    weave
        .on(Names.COMMITS)
        .implement(ResettingView.class)
        .advise("resetState", 4, Sought.class)
        .advise("receiveProgressBroadcast", 5, Told.class);
  }

  public static Object counted(
      Object commits, String group, String topic, Object regionId, Object target) {
    if (YIELDING.get()) {
      return target;
    }
    Progress own = Positions.read(((CommitsView) commits).weirCommitted(group, topic, regionId));
    return Positions.write(own.soughtTo(Positions.read(target), leads(regionId)), regionId);
  }

  /** Returns whether the news is a count of seeks, which the host must not merge. */
  public static boolean takesCount(
      Object commits, String group, String topic, String region, Object writer, Object position) {
    if (writer == null || ((WriterId) writer).getNodeId() != Progress.SEEKS) {
      return false;
    }
    Object regionId = ConsensusGroupId.Factory.createFromString(region);
    long seeks = ((WriterProgress) position).getPhysicalTime();
    Progress own = Positions.read(((CommitsView) commits).weirCommitted(group, topic, regionId));
    if (!leads(regionId) && own.yieldsTo(seeks)) {
      YIELDING.set(true);
      try {
        Object unknown = Positions.write(Progress.unknownAfter(seeks), regionId);
        ((ResettingView) commits).weirReset(group, topic, regionId, unknown);
      } finally {
        YIELDING.remove();
      }
    }
    return true;
  }

  private static boolean leads(Object regionId) {
    return Hooks.get().isLeader(regionId, DataNodeFacts.nodeId());
  }

  static final class Sought {
    private Sought() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object commits,
        @Advice.Argument(0) String group,
        @Advice.Argument(1) String topic,
        @Advice.Argument(2) Object regionId,
        @Advice.Argument(value = 3, readOnly = false, typing = Assigner.Typing.DYNAMIC)
            Object target) {
      target = counted(commits, group, topic, regionId, target);
    }
  }

  static final class Told {
    private Told() {}

    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Object commits,
        @Advice.Argument(0) String group,
        @Advice.Argument(1) String topic,
        @Advice.Argument(2) String region,
        @Advice.Argument(3) Object writer,
        @Advice.Argument(4) Object position) {
      return takesCount(commits, group, topic, region, writer, position);
    }
  }
}
