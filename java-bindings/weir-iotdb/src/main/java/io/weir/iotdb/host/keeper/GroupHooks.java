package io.weir.iotdb.host.keeper;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Wiring;
import io.weir.iotdb.keeper.Roll;
import io.weir.iotdb.weave.Weave;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.subscription.meta.consumer.ConsumerGroupMeta;

/** Follows this node's copy of each group, which the host changes under that group's lock. */
public final class GroupHooks {
  private GroupHooks() {}

  static void describe(Weave weave) {
    weave
        .on("org.apache.iotdb.commons.subscription.meta.consumer.ConsumerGroupMeta")
        .implement(ConfigNodeRegistry.GroupView.class);
    weave
        .on(Names.CONSUMER_AGENT)
        .advise("replaceConsumerGroupMeta", 2, Replaced.class)
        .advise("removeConsumerGroupMeta", 1, Removed.class);
    weave.on(Names.CONSENSUS_SETUP).advise("teardownConsensusSubscriptions", 2, Ends.class);
  }

  public static void replaced(ConsumerGroupMeta group) {
    Keepers.get().watch.follow(Keepers.get().registry.read(group));
  }

  public static void removed(String group) {
    Keepers.get().watch.follow(Roll.empty(group));
  }

  /** The queues of these incremental topics are about to go. */
  public static void ending(String name, Set<String> topics) {
    Wiring.get()
        .groups
        .find(name)
        .ifPresent(
            group ->
                topics.forEach(
                    topic -> Wiring.get().groups.dropped(name, topic, group.backlog(topic))));
  }

  /** At the entry, so that a request which finds its consumer gone also finds why. */
  static final class Replaced {
    private Replaced() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(1) ConsumerGroupMeta group) {
      replaced(group);
    }
  }

  static final class Removed {
    private Removed() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) String group) {
      removed(group);
    }
  }

  static final class Ends {
    private Ends() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) String group, @Advice.Argument(1) Set<String> topics) {
      ending(group, topics);
    }
  }
}
