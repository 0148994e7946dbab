package io.weir.iotdb.host.consensus;

import io.weir.iotdb.Log;
import io.weir.iotdb.host.consensus.Views.ReplicaView;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostMember;
import io.weir.iotdb.weave.Seams;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;

/**
 * Binds the queues of existing subscriptions when a DataNode starts.
 *
 * <p>The host binds only for a subscription that is new while it runs. Adding the agent takes a
 * restart, and would otherwise end all consensus topics on that node.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class Restart {
  private static final ThreadLocal<Boolean> RESUMING = ThreadLocal.withInitial(() -> false);

  private static volatile boolean resumed;
  private static volatile HostMember isConsensusTopic;
  private static volatile HostMember bindTopics;

  private Restart() {}

  /** {@code SubscriptionConsumerAgent}. */
  public interface ConsumersView {
    @Calls("getAllSubscriptions")
    Map<String, Set<String>> weirTopicsByGroup();
  }

  static void describe(Seams node, Seams consumers, Seams setup, Seams broker, Seams wals) {
    // By then the replicas are recovered, and clients cannot connect yet.
    node.advise("active", 0, Started.class);
    consumers.implement(ConsumersView.class);
    broker.advise("bindConsensusPrefetchingQueue", 11, Binding.class);
    wals.advise("deleteOutdatedFiles", 0, KeepWal.class);
    isConsensusTopic = setup.staticMethod("isConsensusBasedTopic", 1);
    bindTopics = setup.staticMethod("handleNewSubscriptions", 2);
  }

  /** Binding skips a queue that exists, so this is harmless in a host that has done it already. */
  public static void resume() {
    RESUMING.set(true);
    try {
      Object consumers = SubscriptionAgent.consumer();
      ((ConsumersView) consumers).weirTopicsByGroup().forEach(Restart::resume);
    } catch (RuntimeException e) {
      Log.error("could not resume the consensus subscriptions on this DataNode", e);
    } finally {
      RESUMING.remove();
      resumed = true;
    }
  }

  public static boolean hasResumed() {
    return resumed;
  }

  private static void resume(String group, Set<String> topics) {
    bindTopics.call(
        group,
        topics.stream()
            .filter(topic -> (Boolean) isConsensusTopic.call(topic))
            .collect(Collectors.toSet()));
  }

  /**
   * Where a queue with no stored progress starts. After a restart, the end would skip a backlog.
   */
  public static long startIndex(Object replica, long endIndex) {
    return RESUMING.get() ? WalReader.firstIndex(((ReplicaView) replica).weirWal()) : endIndex;
  }

  static final class Started {
    private Started() {}

    @Advice.OnMethodExit
    static void exit() {
      resume();
    }
  }

  /** Until its queues are bound, a replica takes its backlog for unwanted. */
  static final class KeepWal {
    private KeepWal() {}

    @Advice.OnMethodEnter(skipOn = Advice.OnDefaultValue.class)
    static boolean enter() {
      return hasResumed();
    }
  }

  static final class Binding {
    private Binding() {}

    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(3) Object replica,
        @Advice.Argument(value = 8, readOnly = false) long tailStartSearchIndex) {
      tailStartSearchIndex = startIndex(replica, tailStartSearchIndex);
    }
  }
}
