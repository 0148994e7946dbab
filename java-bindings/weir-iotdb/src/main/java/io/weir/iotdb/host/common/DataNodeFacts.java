package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.HostFacts;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.weave.Seams;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.commons.subscription.config.SubscriptionConfig;
import org.apache.iotdb.db.conf.IoTDBDescriptor;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;

/** The DataNode's settings and subscriptions. */
public final class DataNodeFacts implements HostFacts {
  /**
   * All RPC buffers share a twentieth of the heap, and a connection keeps a buffer as large as its
   * largest response. This share leaves room for about a hundred consumers.
   */
  private static final long HEAP_PER_RESPONSE_BYTE = 20 * 128;

  /** The folder of a pipe's TsFiles has the names of group and topic, and 30 bytes more. */
  private static final int MOST_PIPE_NAME_BYTES = 225;

  private static final String PIPE_FILES =
      "org.apache.iotdb.db.pipe.resource.tsfile.PipeTsFileResourceManager";

  /** The settings of a host that evicts consumers. */
  public interface EvictionView {
    long getSubscriptionConsensusConsumerEvictionTimeoutMs();
  }

  private final AgentOptions options;
  private volatile boolean hasEndlessLeases;
  private volatile boolean pipesHaveFolders;
  private volatile boolean checksSizes;

  public DataNodeFacts(AgentOptions options) {
    this.options = options;
  }

  void describe(Weave weave) {
    weave.uses(DataNodeFacts.class);
    Seams config = weave.on(Names.CONFIG);
    if (NewerMembers.has(
        weave, Names.CONFIG, "getSubscriptionConsensusConsumerEvictionTimeoutMs")) {
      config.implement(EvictionView.class);
    }
    if (options.settings().current().leaseMs().isPresent()
        || options.settings().file().isPresent()) {
      config.advise("getSubscriptionRecycleUncommittedEventIntervalMs", 0, Lease.class);
    }
    hasEndlessLeases = NewerMembers.has(weave, Names.TOPIC_AGENT, Names.TOPIC_LEASE);
    pipesHaveFolders = NewerMembers.has(weave, PIPE_FILES, "getHardlinkOrCopiedFileInPipeDir", 2);
  }

  /** From now on the host refuses a response over nine tenths of the frame, as it does in stock. */
  public void leaveSizeCheckToHost() {
    checksSizes = true;
  }

  @Override
  public boolean checksSizes() {
    return checksSizes;
  }

  @Override
  public int mostPipeNameBytes() {
    return pipesHaveFolders ? MOST_PIPE_NAME_BYTES : Integer.MAX_VALUE;
  }

  public static int nodeId() {
    return IoTDBDescriptor.getInstance().getConfig().getDataNodeId();
  }

  @Override
  public long responseBytes() {
    return Runtime.getRuntime().maxMemory() / HEAP_PER_RESPONSE_BYTE;
  }

  @Override
  public Duration lease() {
    long ms = SubscriptionConfig.getInstance().getSubscriptionRecycleUncommittedEventIntervalMs();
    return hasEndlessLeases && ms <= 0 ? ENDLESS : atLeastOneMs(ms);
  }

  @Override
  public Optional<Duration> consumerTimeout() {
    Object config = SubscriptionConfig.getInstance();
    return config instanceof EvictionView
        ? Optional.of(
            atLeastOneMs(
                ((EvictionView) config).getSubscriptionConsensusConsumerEvictionTimeoutMs()))
        : Optional.empty();
  }

  /** The host accepts 0 and less, which Weir would refuse. */
  private static Duration atLeastOneMs(long ms) {
    return Duration.ofMillis(Math.max(1, ms));
  }

  @Override
  public Set<String> subscribedTopics(String group, String consumer) {
    return SubscriptionAgent.consumer().getTopicNamesSubscribedByConsumer(group, consumer);
  }

  /** The host keeps the leases of consensus events, so {@code lease-ms} has to reach it. */
  @SuppressWarnings("UnusedVariable") // Advice gives its result by assigning a parameter.
  static final class Lease {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) int leaseMs) {
      leaseMs = Wired.get(Groups.class).options().settings().current().leaseMs().orElse(leaseMs);
    }
  }
}
