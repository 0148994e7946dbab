package io.weir.releases.inside;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A group that the host's own broker serves. */
public final class StockGroup extends RealGroup {
  public StockGroup(Duration consumerTimeout) {
    super(consumerTimeout);
  }

  /** This broker knows of no leave. It evicts at the next poll, once the last one is long ago. */
  @Override
  public void leave(String consumer) {
    Map<String, Map<String, Long>> lastPolls = Privates.get(broker(), "topicConsumerLastPollMs");
    lastPolls.values().forEach(byConsumer -> byConsumer.replace(consumer, 0L));
  }

  @Override
  public Map<Integer, String> owners(String topic) {
    Map<String, ?> snapshots = Privates.get(broker(), "topicOwnershipSnapshots");
    Map<String, String> owners = Privates.get(snapshots.get(topic), "ownerByRegionId");
    return owners.keySet().stream().collect(Collectors.toMap(RealGroup::number, owners::get));
  }

  private Object broker() {
    Map<String, List<?>> byGroup = Privates.get(brokers, "consumerGroupIdToBrokers");
    return byGroup.get(name).get(0);
  }
}
