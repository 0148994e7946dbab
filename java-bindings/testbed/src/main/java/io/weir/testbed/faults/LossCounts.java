package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Weir's counts of lost entries, added up over the nodes and over their restarts. */
final class LossCounts {
  private final Cluster cluster;
  private final Map<String, Map<Long, Long>> byTopicAndProcess = new HashMap<>();

  LossCounts(Cluster cluster) {
    this.cluster = cluster;
  }

  /** A node forgets its counts when it ends, so read them just before. */
  void read(List<Node> nodes) {
    if (cluster.side() == Side.STOCK) {
      return;
    }
    for (Node node : nodes) {
      for (Status.Topic topic : Status.of(node).topics()) {
        byTopicAndProcess
            .computeIfAbsent(topic.topic(), name -> new HashMap<>())
            .merge(node.pid(), Objects.requireNonNullElse(topic.lost(), 0L), Math::max);
      }
    }
  }

  long of(String topic) {
    return byTopicAndProcess.getOrDefault(topic, Map.of()).values().stream()
        .mapToLong(Long::longValue)
        .sum();
  }
}
