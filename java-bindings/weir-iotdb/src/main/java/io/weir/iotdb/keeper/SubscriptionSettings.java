package io.weir.iotdb.keeper;

import java.util.OptionalLong;

/** The settings that bear on subscriptions. They may change at any time. */
public interface SubscriptionSettings {
  /** Empty for never. */
  OptionalLong expiryMs(String group, String topic);

  boolean startsFromBeginning(String group, String topic);

  /** For how long a consumer with that interval between its heartbeats may be silent. */
  long timeoutMs(long heartbeatMs);
}
