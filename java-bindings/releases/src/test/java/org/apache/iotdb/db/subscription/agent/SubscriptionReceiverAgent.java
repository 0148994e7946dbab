package org.apache.iotdb.db.subscription.agent;

import org.apache.iotdb.commons.subscription.config.SubscriptionConfig;

/** Stand-in: no client is connected, and no poll is in a hurry. */
public final class SubscriptionReceiverAgent {
  public long remainingMs() {
    return SubscriptionConfig.AN_HOUR_MS;
  }
}
