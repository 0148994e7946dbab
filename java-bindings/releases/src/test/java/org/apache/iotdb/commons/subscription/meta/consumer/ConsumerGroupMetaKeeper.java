package org.apache.iotdb.commons.subscription.meta.consumer;

import java.util.Set;

/** Stand-in: every consumer subscribes to both topics that the tests use. */
public final class ConsumerGroupMetaKeeper {
  public Set<String> getTopicsSubscribedByConsumer(String group, String consumer) {
    return Set.of("a", "b");
  }

  /** None is set up so far that a queue may wake unpolled. */
  public Iterable<ConsumerGroupMeta> getAllConsumerGroupMeta() {
    return Set.of();
  }
}
