package io.weir.iotdb.host.consensus;

import io.weir.iotdb.consensus.Answer;
import io.weir.iotdb.weave.Wired;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.consensus.ConsensusGroupId;
import org.apache.iotdb.db.subscription.broker.ConsensusSubscriptionBroker;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusLogToTabletConverter;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusRegionRuntimeState;
import org.apache.iotdb.rpc.subscription.config.TopicConfig;
import org.apache.iotdb.rpc.subscription.payload.poll.SubscriptionCommitContext;

/** The code that goes into the host's broker and its setup: which queues exist, and who leads. */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
final class BrokerAdvice {
  private BrokerAdvice() {}

  /**
   * Weir's poll, which spans both kinds of topic, takes the place of the broker's own and of its
   * borrowing.
   */
  static final class NoPoll {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) List<?> events) {
      events = Collections.emptyList();
    }
  }

  /** The host has found Weir's messages outdated, and so has only accepted them. */
  static final class Committed {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("brokerId") String group,
        @Advice.Argument(0) String consumer,
        @Advice.Argument(1) List<SubscriptionCommitContext> messages,
        @Advice.Argument(2) boolean nack) {
      Wired.get(ConsensusHooks.class)
          .answered(group, consumer, messages, nack ? Answer.NACK : Answer.COMMIT);
    }
  }

  static final class Renewed {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("brokerId") String group,
        @Advice.Argument(0) String consumer,
        @Advice.Argument(1) List<SubscriptionCommitContext> messages) {
      Wired.get(ConsensusHooks.class).answered(group, consumer, messages, Answer.RENEW);
    }
  }

  /** At a restart the host does not know the group yet, so only this call tells its model. */
  static final class Subscribed {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) String group,
        @Advice.Argument(1) String topic,
        @Advice.Argument(2) boolean tableModel) {
      Wired.get(ConsensusHooks.class).subscribed(group, topic, tableModel);
    }
  }

  /** The host would bind a tree topic to the Regions of every database. */
  static final class NarrowScope {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) TopicConfig topicConfig,
        @Advice.Argument(1) String database,
        @Advice.Return(readOnly = false) boolean matches) {
      matches = matches && Scopes.pathMayReach(topicConfig, database);
    }
  }

  static final class Bound {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This ConsensusSubscriptionBroker broker,
        @Advice.Argument(0) String topic,
        @Advice.Argument(5) ConsensusLogToTabletConverter converter) {
      Wired.get(ConsensusHooks.class).bound(broker, topic, converter);
    }
  }

  static final class RegionRemoved {
    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.FieldValue("brokerId") String group,
        @Advice.Argument(0) ConsensusGroupId regionId) {
      Wired.get(ConsensusHooks.class).regionRemoved(group, regionId);
    }
  }

  static final class TopicRemoved {
    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.FieldValue("brokerId") String group, @Advice.Argument(0) String topic) {
      Wired.get(ConsensusHooks.class).unsubscribed(group, topic);
    }
  }

  /**
   * An unsubscribe, or a subscribe that is rolled back. A topic with no Region here has no broker.
   */
  static final class Unsubscribed {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) String group, @Advice.Argument(1) String topic) {
      Wired.get(ConsensusHooks.class).unsubscribed(group, topic);
    }
  }

  static final class GroupDropped {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) String group) {
      Wired.get(ConsensusHooks.class).groupDropped(group);
    }
  }

  /** The host passes here for every Region of the cluster, with or without a replica here. */
  static final class Leader {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) ConsensusGroupId regionId,
        @Advice.Argument(1) ConsensusRegionRuntimeState state) {
      Wired.get(ConsensusHooks.class).leaderChanged(regionId, state);
    }
  }
}
