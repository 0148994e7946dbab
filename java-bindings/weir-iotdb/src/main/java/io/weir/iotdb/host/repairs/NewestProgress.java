package io.weir.iotdb.host.repairs;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Weave;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusSubscriptionCommitManager;
import org.apache.iotdb.rpc.subscription.payload.poll.RegionProgress;

/**
 * Has a node that starts, or takes the lead, go on from the newest progress that it knows.
 *
 * <p>The host throws away what the node has stored and what the last leader has told it, for the
 * progress that the ConfigNode last collected. That can be minutes old, and all rows since come
 * again. So the two are merged, as {@link Progress#resumedWith} says.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class NewestProgress extends Repair {
  static final String NAME = "newest-progress";

  private static final String ANSWER = Names.COMMITS + "$ConfigNodeProgressQueryResult";

  /** {@code ConsensusSubscriptionCommitManager.ConfigNodeProgressQueryResult}. */
  public interface AnswerView {
    @Calls("isAvailable")
    boolean weirHasProgress();

    @Calls("getRegionProgress")
    RegionProgress weirProgress();

    /** Makes another answer. */
    @Calls("available")
    AnswerView weirAnswerOf(RegionProgress progress);
  }

  public NewestProgress() {
    super(NAME, ConsensusBroker.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.CONSENSUS_QUEUE, "pendingActivationRuntimeState");
  }

  @Override
  public void describe(Weave weave) {
    weave.on(Names.COMMITS).advise("queryCommitProgressFromConfigNode", 3, Asked.class);
    weave.on(ANSWER).implement(AnswerView.class);
  }

  public static AnswerView withOwn(
      ConsensusSubscriptionCommitManager commits,
      String group,
      String topic,
      ConsensusGroupId regionId,
      AnswerView answer) {
    if (!answer.weirHasProgress()) {
      return answer;
    }
    Progress own = Positions.read(commits.getCommittedRegionProgress(group, topic, regionId));
    Progress collected = Positions.read(answer.weirProgress());
    return answer.weirAnswerOf(Positions.write(own.resumedWith(collected), regionId));
  }

  static final class Asked {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This ConsensusSubscriptionCommitManager commits,
        @Advice.Argument(0) String group,
        @Advice.Argument(1) String topic,
        @Advice.Argument(2) ConsensusGroupId regionId,
        @Advice.Return(readOnly = false, typing = Assigner.Typing.DYNAMIC) Object answer) {
      answer = withOwn(commits, group, topic, regionId, (AnswerView) answer);
    }
  }
}
