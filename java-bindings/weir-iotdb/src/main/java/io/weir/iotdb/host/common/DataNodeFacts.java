package io.weir.iotdb.host.common;

import io.weir.iotdb.broker.HostFacts;
import io.weir.iotdb.weave.Weave;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.apache.iotdb.commons.subscription.config.SubscriptionConfig;
import org.apache.iotdb.db.subscription.agent.SubscriptionAgent;

/** The DataNode's settings and subscriptions. */
public final class DataNodeFacts implements HostFacts {
  private static final String CONFIG =
      "org.apache.iotdb.commons.subscription.config.SubscriptionConfig";

  /** The settings of a host that evicts consumers. */
  public interface EvictionView {
    long getSubscriptionConsensusConsumerEvictionTimeoutMs();
  }

  private DataNodeFacts() {}

  public static HostFacts describe(Weave weave) {
    weave.uses(DataNodeFacts.class);
    if (weave.on(CONFIG).has("getSubscriptionConsensusConsumerEvictionTimeoutMs")) {
      weave.on(CONFIG).implement(EvictionView.class);
    }
    return new DataNodeFacts();
  }

  @Override
  public Duration lease() {
    return atLeastOneMs(
        SubscriptionConfig.getInstance().getSubscriptionRecycleUncommittedEventIntervalMs());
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
}
