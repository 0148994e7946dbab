package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Side;
import io.weir.testbed.cluster.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Weir's counts of lost entries, added up over the nodes and over their restarts. */
final class LossCounts {
  private static final Pattern LOGGED = Pattern.compile("of topic \"(\\w+)\" lost (\\d+) entr");

  private final Cluster cluster;
  private final String group;
  private final Map<String, Map<Long, Long>> byTopicAndProcess = new HashMap<>();

  LossCounts(Cluster cluster, String group) {
    this.cluster = cluster;
    this.group = group;
  }

  /** A node forgets its counts when it ends, so read them just before. */
  void read(List<Node> nodes) {
    if (cluster.side() == Side.STOCK) {
      return;
    }
    for (Node node : nodes) {
      Status status = Status.of(node);
      for (Status.Topic topic : status.topics()) {
        note(topic.topic(), node, Objects.requireNonNullElse(topic.lost(), 0L));
      }
      // Once a topic's last Region has left the node, status has its losses under the group alone.
      long ofGroup = status.group(group).map(Status.Group::lost).orElse(0L);
      LOGGED
          .matcher(node.log())
          .results()
          .collect(
              Collectors.groupingBy(
                  line -> line.group(1),
                  Collectors.summingLong(line -> Long.parseLong(line.group(2)))))
          .forEach((topic, logged) -> note(topic, node, Math.min(logged, ofGroup)));
    }
  }

  private void note(String topic, Node node, long lost) {
    byTopicAndProcess
        .computeIfAbsent(topic, name -> new HashMap<>())
        .merge(node.pid(), lost, Math::max);
  }

  long of(String topic) {
    return byTopicAndProcess.getOrDefault(topic, Map.of()).values().stream()
        .mapToLong(Long::longValue)
        .sum();
  }
}
