package org.apache.iotdb.commons.subscription.config;

/** Stand-in: so much time for everything that no test depends on the machine's speed. */
public final class SubscriptionConfig {
  public static final int AN_HOUR_MS = 3_600_000;
  private static final SubscriptionConfig INSTANCE = new SubscriptionConfig();

  public volatile long evictionTimeoutMs = AN_HOUR_MS;

  public static SubscriptionConfig getInstance() {
    return INSTANCE;
  }

  public long getSubscriptionConsensusConsumerEvictionTimeoutMs() {
    return evictionTimeoutMs;
  }

  public int getSubscriptionRecycleUncommittedEventIntervalMs() {
    return AN_HOUR_MS;
  }

  public boolean isSubscriptionConsensusLagBasedPriority() {
    return true;
  }
}
