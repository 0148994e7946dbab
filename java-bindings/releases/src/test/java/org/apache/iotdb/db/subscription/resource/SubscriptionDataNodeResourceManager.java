package org.apache.iotdb.db.subscription.resource;

/** Stand-in: the real one takes its memory from the DataNode's settings. */
public final class SubscriptionDataNodeResourceManager {
  private SubscriptionDataNodeResourceManager() {}

  public static SubscriptionMemoryManager memory() {
    return new SubscriptionMemoryManager(Long.MAX_VALUE);
  }
}
