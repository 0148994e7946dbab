package io.weir.iotdb.host.repairs;

import io.weir.iotdb.broker.Leaders;
import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusSubscriptionCommitManager;
import org.apache.iotdb.rpc.subscription.payload.poll.RegionProgress;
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
  /** The progress with which a follower takes its leader's count. That is no seek of its own. */
  private static final class LeadersCount extends RegionProgress {
    private LeadersCount(RegionProgress progress) {
      super(progress.getWriterPositions());
    }

    static RegionProgress of(long seeks, ConsensusGroupId region) {
      return new LeadersCount(Positions.write(Progress.unknownAfter(seeks), region));
    }
  }

  private final Leaders leaders;

  public KeepSeeks(Leaders leaders) {
    super("keep-seeks", ConsensusBroker.NAME, NewestProgress.NAME, TellProgress.NAME);
    this.leaders = leaders;
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    weave
        .on(Names.COMMITS)
        .advise("resetState", 4, Sought.class)
        .advise("receiveProgressBroadcast", 5, Told.class);
  }

  public RegionProgress counted(
      ConsensusSubscriptionCommitManager commits,
      String group,
      String topic,
      ConsensusGroupId regionId,
      RegionProgress target) {
    if (target instanceof LeadersCount) {
      return target;
    }
    Progress own = Positions.read(commits.getCommittedRegionProgress(group, topic, regionId));
    return Positions.write(own.soughtTo(Positions.read(target), leads(regionId)), regionId);
  }

  /** Returns whether the news is a count of seeks, which the host must not merge. */
  public boolean takesCount(
      ConsensusSubscriptionCommitManager commits,
      String group,
      String topic,
      String region,
      WriterId writer,
      WriterProgress position) {
    if (writer == null || writer.getNodeId() != Progress.SEEKS) {
      return false;
    }
    ConsensusGroupId regionId = ConsensusGroupId.Factory.createFromString(region);
    long seeks = position.getPhysicalTime();
    Progress own = Positions.read(commits.getCommittedRegionProgress(group, topic, regionId));
    if (!leads(regionId) && own.yieldsTo(seeks)) {
      commits.resetState(group, topic, regionId, LeadersCount.of(seeks, regionId));
    }
    return true;
  }

  private boolean leads(ConsensusGroupId regionId) {
    return leaders.leads(DataNodeFacts.nodeId(), regionId.toString());
  }

  static final class Sought {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This ConsensusSubscriptionCommitManager commits,
        @Advice.Argument(0) String group,
        @Advice.Argument(1) String topic,
        @Advice.Argument(2) ConsensusGroupId regionId,
        @Advice.Argument(value = 3, readOnly = false) RegionProgress target) {
      target = Wired.get(KeepSeeks.class).counted(commits, group, topic, regionId, target);
    }
  }

  static final class Told {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This ConsensusSubscriptionCommitManager commits,
        @Advice.Argument(0) String group,
        @Advice.Argument(1) String topic,
        @Advice.Argument(2) String region,
        @Advice.Argument(3) WriterId writer,
        @Advice.Argument(4) WriterProgress position) {
      return Wired.get(KeepSeeks.class).takesCount(commits, group, topic, region, writer, position);
    }
  }
}
