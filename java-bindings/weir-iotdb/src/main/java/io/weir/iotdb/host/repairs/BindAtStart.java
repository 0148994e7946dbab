package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Views.ConsumersView;
import io.weir.iotdb.host.consensus.Wal;
import io.weir.iotdb.support.Log;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.HostMember;
import io.weir.iotdb.weave.Weave;
import java.util.Set;
import java.util.stream.Collectors;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;

/**
 * Binds the queues of existing subscriptions when a DataNode starts.
 *
 * <p>The host binds only for a subscription that is new while it runs. Adding the agent takes a
 * restart, and would otherwise end all consensus topics on that node.
 */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class BindAtStart extends Repair {
  private static final ThreadLocal<Boolean> RESUMING = ThreadLocal.withInitial(() -> false);

  private static volatile HostMember isConsensusTopic;
  private static volatile HostMember bindTopics;

  /** {@code IoTConsensusServerImpl}. */
  public interface ReplicaView {
    ConsensusReqReader getConsensusReqReader();
  }

  public BindAtStart() {
    super("bind-at-start", ConsensusBroker.NAME, KeepWal.NAME, ReplayStart.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return !host.has(Names.CONSUMER_AGENT, "ensureConsumerGroupBroker");
  }

  @Override
  public void describe(Weave weave) {
    // By then the replicas are recovered, and clients cannot connect yet.
    weave.on(Names.DATA_NODE).advise("active", 0, Started.class);

    weave.on(Names.REPLICA).implement(ReplicaView.class);
    weave.on(Names.CONSENSUS_BROKER).advise("bindConsensusPrefetchingQueue", 11, Binding.class);
    HostMember test = weave.on(Names.CONSENSUS_SETUP).staticMethod("isConsensusBasedTopic", 1);
    HostMember bind = weave.on(Names.CONSENSUS_SETUP).staticMethod("handleNewSubscriptions", 2);
    weave.prepare(
        () -> {
          isConsensusTopic = test;
          bindTopics = bind;
        });
  }

  public static void resume() {
    RESUMING.set(true);
    try {
      Object consumers = SubscriptionAgent.consumer();
      ((ConsumersView) consumers).weirTopicsByGroup().forEach(BindAtStart::resume);
    } catch (RuntimeException e) {
      Log.error("could not resume the consensus subscriptions on this DataNode", e);
    } finally {
      RESUMING.remove();
    }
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
    return RESUMING.get()
        ? Wal.firstIndex(((ReplicaView) replica).getConsensusReqReader())
        : endIndex;
  }

  static final class Started {
    private Started() {}

    @Advice.OnMethodExit
    static void exit() {
      resume();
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
