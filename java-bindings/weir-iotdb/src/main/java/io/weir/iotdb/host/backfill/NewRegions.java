package io.weir.iotdb.host.backfill;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Serving;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusSubscriptionCommitManager;

/**
 * Has a subscription owed all of a Region that was made while the agent was out. A starting node
 * has no progress of that Region, and IoTDB would begin at its end, as for a new subscription.
 */
public final class NewRegions {

  private NewRegions() {}

  static void describe(Weave weave) {

    weave.on(Names.COMMITS).advise("initializeStateFromTailProposal", 4, Begins.class);
  }

  /** Returns whether the Region has got its first progress here. */
  public static boolean begins(
      ConsensusSubscriptionCommitManager commits,
      String group,
      String topic,
      ConsensusGroupId region) {
    if (commits.hasPersistedState(group, topic, region)) {
      return false;
    }
    commits.initializeStateWithoutTailProposal(group, topic, region);
    return true;
  }

  static final class Begins {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This ConsensusSubscriptionCommitManager commits,
        @Advice.Argument(0) String group,
        @Advice.Argument(1) String topic,
        @Advice.Argument(2) ConsensusGroupId region) {
      return !Wired.get(Serving.class).hasBegun() && begins(commits, group, topic, region);
    }
  }
}
