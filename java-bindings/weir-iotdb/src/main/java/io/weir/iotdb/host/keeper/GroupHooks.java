package io.weir.iotdb.host.keeper;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.keeper.GroupRecord;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.subscription.meta.consumer.ConsumerGroupMeta;

/** Follows this node's copy of each group, which the host changes under that group's lock. */
public final class GroupHooks {
  private final Groups groups;
  private final DurableSubscriptions durable;

  GroupHooks(Groups groups, DurableSubscriptions durable) {
    this.groups = groups;
    this.durable = durable;
  }

  void describe(Weave weave) {
    weave.wire(this);
    weave
        .on("org.apache.iotdb.commons.subscription.meta.consumer.ConsumerGroupMeta")
        .implement(ConfigNodeRegistry.GroupView.class);
    weave
        .on(Names.CONSUMER_AGENT)
        .advise("replaceConsumerGroupMeta", 2, Replaced.class)
        .advise("removeConsumerGroupMeta", 1, Removed.class);
    weave.on(Names.CONSENSUS_SETUP).advise("teardownConsensusSubscriptions", 2, Ends.class);
  }

  public void replaced(ConsumerGroupMeta group) {
    durable.known.follow(durable.registry.read(group));
  }

  public void removed(String group) {
    durable.known.follow(GroupRecord.empty(group));
  }

  /** The queues of these incremental topics are about to go. */
  public void ending(String name, Set<String> topics) {
    groups
        .find(name)
        .ifPresent(
            group -> topics.forEach(topic -> groups.dropped(name, topic, group.backlog(topic))));
  }

  /** At the entry, so that a request which finds its consumer gone also finds why. */
  static final class Replaced {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(1) ConsumerGroupMeta group) {
      Wired.get(GroupHooks.class).replaced(group);
    }
  }

  static final class Removed {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) String group) {
      Wired.get(GroupHooks.class).removed(group);
    }
  }

  static final class Ends {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) String group, @Advice.Argument(1) Set<String> topics) {
      Wired.get(GroupHooks.class).ending(group, topics);
    }
  }
}
