package io.weir.testbed.faults;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Wait;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which consumers IoTDB lists as subscribed to each of a group's topics. */
record Listing(Map<String, Set<String>> byTopic) {
  static Listing of(Cluster cluster, Group group) {
    Map<String, Set<String>> byTopic = new HashMap<>();
    for (Map<String, String> row : Wait.retrying(() -> show(cluster.answering().get(0), group))) {
      if (row.get("ConsumerGroupName").equals(group.name())) {
        byTopic
            .computeIfAbsent(row.get("TopicName"), topic -> new HashSet<>())
            .addAll(List.of(row.get("SubscribedConsumers").split("\\W+")));
      }
    }
    return new Listing(byTopic);
  }

  boolean hasAnywhere(String consumer) {
    return byTopic.values().stream().anyMatch(names -> names.contains(consumer));
  }

  boolean has(String consumer, Topic topic) {
    return byTopic.getOrDefault(topic.name(), Set.of()).contains(consumer);
  }

  private static List<Map<String, String>> show(Node node, Group group) {
    try (Sql sql = group.tableModel() ? Sql.forTables(node) : new Sql(node)) {
      return sql.query("show subscriptions");
    }
  }
}
