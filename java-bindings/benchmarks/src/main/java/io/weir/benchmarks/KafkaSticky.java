package io.weir.benchmarks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/** Kafka's client-side assignor. */
final class KafkaSticky extends KafkaAssignor {
  private final List<String> topics;
  private final Map<String, Integer> firstRegion = new HashMap<>();
  private final Map<String, List<PartitionInfo>> partitions = new HashMap<>();

  KafkaSticky(Shape shape) {
    super(shape);
    topics = IntStream.range(0, shape.topics()).mapToObj(Shape::topicName).toList();
    for (String topic : topics) {
      firstRegion.put(topic, firstRegion.size() * shape.regionsPerTopic());
      partitions.put(
          topic,
          IntStream.range(0, shape.regionsPerTopic())
              .mapToObj(n -> new PartitionInfo(topic, n, null, new Node[0], new Node[0]))
              .toList());
    }
  }

  @Override
  Call prepare(List<String> members, List<String> owners) {
    Map<String, List<TopicPartition>> held = new HashMap<>();
    members.forEach(member -> held.put(member, new ArrayList<>()));
    for (int region = 0; region < owners.size(); region++) {
      if (held.containsKey(owners.get(region))) {
        String topic = topics.get(region / shape.regionsPerTopic());
        held.get(owners.get(region))
            .add(new TopicPartition(topic, region % shape.regionsPerTopic()));
      }
    }
    Map<String, Subscription> subscriptions = new HashMap<>();
    held.forEach(
        (member, owned) ->
            subscriptions.put(member, new Subscription(topics, null, owned, 1, Optional.empty())));
    return () -> {
      Map<String, List<TopicPartition>> result =
          new CooperativeStickyAssignor().assignPartitions(partitions, subscriptions);
      return () -> owners(result);
    };
  }

  private List<String> owners(Map<String, List<TopicPartition>> result) {
    String[] owners = new String[shape.regions()];
    result.forEach(
        (member, owned) ->
            owned.forEach(one -> owners[firstRegion.get(one.topic()) + one.partition()] = member));
    return Arrays.asList(owners);
  }
}
