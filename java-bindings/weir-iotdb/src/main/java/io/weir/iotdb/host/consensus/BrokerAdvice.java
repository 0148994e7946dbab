package io.weir.iotdb.host.consensus;

import java.util.Collections;
import java.util.List;
import net.bytebuddy.asm.Advice;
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
    private NoPoll() {}

    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) List<?> events) {
      events = Collections.emptyList();
    }
  }

  /** A request to commit, nack or renew. Weir's own nacks go straight to the queues. */
  static final class Answered {
    private Answered() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object broker,
        @Advice.Argument(0) String consumer,
        @Advice.Argument(1) List<SubscriptionCommitContext> events) {
      Hooks.get().answered(broker, consumer, events);
    }
  }

  /** At a restart the host does not know the group yet, so only this call tells its model. */
  static final class Subscribed {
    private Subscribed() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) String group,
        @Advice.Argument(1) String topic,
        @Advice.Argument(2) boolean tableModel) {
      Hooks.get().subscribed(group, topic, tableModel);
    }
  }

  /** The host would bind a tree topic to the Regions of every database. */
  static final class NarrowScope {
    private NarrowScope() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) Object topicConfig,
        @Advice.Argument(1) String database,
        @Advice.Return(readOnly = false) boolean matches) {
      matches = matches && Hooks.get().pathMayReach(topicConfig, database);
    }
  }

  static final class Bound {
    private Bound() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object broker,
        @Advice.Argument(0) String topic,
        @Advice.Argument(5) Object converter) {
      Hooks.get().bound(broker, topic, converter);
    }
  }

  static final class RegionRemoved {
    private RegionRemoved() {}

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(@Advice.This Object broker, @Advice.Argument(0) Object regionId) {
      Hooks.get().regionRemoved(broker, regionId);
    }
  }

  static final class TopicRemoved {
    private TopicRemoved() {}

    @Advice.OnMethodExit(onThrowable = Throwable.class)
    static void exit(
        @Advice.FieldValue("brokerId") String group, @Advice.Argument(0) String topic) {
      Hooks.get().unsubscribed(group, topic);
    }
  }

  /**
   * An unsubscribe, or a subscribe that is rolled back. A topic with no Region here has no broker.
   */
  static final class Unsubscribed {
    private Unsubscribed() {}

    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) String group, @Advice.Argument(1) String topic) {
      Hooks.get().unsubscribed(group, topic);
    }
  }

  static final class GroupDropped {
    private GroupDropped() {}

    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) String group) {
      Hooks.get().groupDropped(group);
    }
  }

  /** The host passes here for every Region of the cluster, with or without a replica here. */
  static final class Leader {
    private Leader() {}

    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) Object regionId, @Advice.Argument(1) Object state) {
      Hooks.get().leaderChanged(regionId, state);
    }
  }
}
