package io.weir.iotdb.host.keeper;

import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.broker.Subscription;
import io.weir.iotdb.broker.Subscriptions;
import io.weir.iotdb.host.common.Serving;
import io.weir.iotdb.keeper.HistoryRequest;
import io.weir.iotdb.keeper.Keeper;
import io.weir.iotdb.keeper.KnownGroups;
import io.weir.iotdb.keeper.ReturningConsumers;
import io.weir.iotdb.keeper.SubscriptionSettings;
import io.weir.iotdb.keeper.Sweep;
import io.weir.iotdb.support.Chore;
import io.weir.iotdb.support.Clock;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.apache.iotdb.commons.queryengine.utils.TimestampPrecisionUtils;
import org.apache.iotdb.commons.subscription.config.SubscriptionConfig;

/** This node's share in keeping the cluster's subscriptions. */
public final class DurableSubscriptions implements Subscriptions {
  final ConfigNodeRegistry registry = new ConfigNodeRegistry();
  final KnownGroups known;
  final Serving serving;
  final Keeper keeper;
  final ReturningConsumers returning;
  private final Groups groups;

  public DurableSubscriptions(Groups groups, Serving serving, Clock clock) {
    this.groups = groups;
    this.serving = serving;
    this.known = new KnownGroups(new NodeSettings(), clock, serving::hasBegun);
    this.keeper = new Keeper(registry, known);
    this.returning = new ReturningConsumers(registry, known, keeper);
  }

  /** It loads no class of the host before the host has a group. */
  void start() {
    groups.keepIn(this);
    groups.countOnlyEnds((group, topic) -> known.record(group).isExpiring(topic));
    Chore.start(
        "weir-keeper",
        Sweep.PERIOD_MS,
        "cannot tend the subscriptions; until that works again, no consumer times out and no"
            + " subscription expires",
        new Sweep(registry, known, keeper, returning)::round);
  }

  /**
   * The subscription's newest request for history, from this node's own copy of the group. That of
   * a new subscription arrives after its queues are made, and before its consumer can poll.
   */
  public Optional<HistoryRequest> historyAsked(String group, String topic) {
    return known.record(group).historyAsked(topic);
  }

  @Override
  public List<Subscription> all() {
    return known.subscriptions();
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

  private final class NodeSettings implements SubscriptionSettings {
    private static final int MISSED_HEARTBEATS = 3;

    @Override
    public OptionalLong expiryMs(String group, String topic) {
      return groups.options().settings().current().subscriptionExpiryMs(group, topic);
    }

    @Override
    public boolean startsFromBeginning(String group, String topic) {
      return groups.options().settings().current().startsFromBeginning(group, topic);
    }

    /** IoTDB's own timeout, and the period at which it looks, so that each node's comes first. */
    @Override
    public long timeoutMs(long heartbeatMs) {
      long least = SubscriptionConfig.getInstance().getSubscriptionDefaultTimeoutInMs();
      return Math.max(least, MISSED_HEARTBEATS * heartbeatMs) + least / 2;
    }
  }
}
