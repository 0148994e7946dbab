package io.weir.iotdb.host.keeper;

import io.weir.iotdb.broker.Subscription;
import io.weir.iotdb.broker.Subscriptions;
import io.weir.iotdb.host.common.Wiring;
import io.weir.iotdb.keeper.HistoryRequest;
import io.weir.iotdb.keeper.Keeper;
import io.weir.iotdb.keeper.Returns;
import io.weir.iotdb.keeper.Sweep;
import io.weir.iotdb.keeper.Terms;
import io.weir.iotdb.keeper.Watch;
import io.weir.iotdb.support.Chore;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.iotdb.commons.queryengine.utils.TimestampPrecisionUtils;
import org.apache.iotdb.commons.subscription.config.SubscriptionConfig;

/** This node's share in keeping the cluster's subscriptions. */
public final class Keepers implements Subscriptions {
  private static volatile Keepers installed;

  final ConfigNodeRegistry registry = new ConfigNodeRegistry();
  final Watch watch = new Watch(new NodeTerms(), System::currentTimeMillis);
  final Keeper keeper = new Keeper(registry, watch);
  final Returns returns = new Returns(registry, watch, keeper);

  private Keepers() {}

  /** It loads no class of the host before the host has a group. */
  static void install() {
    Keepers keepers = new Keepers();
    installed = keepers;
    Wiring.get().groups.keepIn(keepers);
    Wiring.get()
        .groups
        .countOnlyEnds((group, topic) -> keepers.watch.roll(group).isExpiring(topic));
    Chore.start(
        "weir-keeper",
        Sweep.PERIOD_MS,
        "cannot tend the subscriptions; until that works again, no consumer times out and no"
            + " subscription expires",
        new Sweep(keepers.registry, keepers.watch, keepers.keeper, keepers.returns)::round);
  }

  static Keepers get() {
    return installed;
  }

  /**
   * The subscription's newest request for history, from this node's own copy of the group. That of
   * a new subscription arrives after its queues are made, and before its consumer can poll.
   */
  public static Optional<HistoryRequest> historyAsked(String group, String topic) {
    return Optional.ofNullable(installed)
        .flatMap(keepers -> keepers.watch.roll(group).historyAsked(topic));
  }

  @Override
  public List<Subscription> all() {
    return watch.subscriptions();
  }

  @Override
  public TimeUnit timestampPrecision() {
    return TimestampPrecisionUtils.currPrecision;
  }

  @Override
  public void end(String group, String topic) throws IOException {
    keeper.end(group, topic);
  }

  @Override
  public void replay(String group, String topic, long from) throws IOException {
    keeper.replay(group, topic, from);
  }

  private static final class NodeTerms implements Terms {
    private static final int MISSED_HEARTBEATS = 3;

    @Override
    public OptionalLong expiryMs(String group, String topic) {
      return Wiring.get().groups.options().settings().rules().subscriptionExpiryMs(group, topic);
    }

    @Override
    public boolean startsFromBeginning(String group, String topic) {
      return Wiring.get().groups.options().settings().rules().startsFromBeginning(group, topic);
    }

    /** IoTDB's own timeout, and the period at which it looks, so that each node's comes first. */
    @Override
    public long timeoutMs(long heartbeatMs) {
      long least = SubscriptionConfig.getInstance().getSubscriptionDefaultTimeoutInMs();
      return Math.max(least, MISSED_HEARTBEATS * heartbeatMs) + least / 2;
    }
  }
}
