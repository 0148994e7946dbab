package io.weir.benchmarks;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.assignor.UniformAssignor;
import org.apache.kafka.coordinator.group.modern.Assignment;
import org.apache.kafka.coordinator.group.modern.GroupSpecImpl;
import org.apache.kafka.coordinator.group.modern.MemberSubscriptionAndAssignmentImpl;

/** Kafka's broker-side assignor, on its fast path for equal subscriptions. */
final class KafkaUniform extends KafkaAssignor implements SubscribedTopicDescriber {
  private final UniformAssignor assignor = new UniformAssignor();
  private final Set<Uuid> topics = new HashSet<>();

  KafkaUniform(Shape shape) {
    super(shape);
    for (int topic = 0; topic < shape.topics(); topic++) {
      topics.add(topicId(topic));
    }
  }

  @Override
  Call prepare(List<String> members, List<String> owners) {
    Map<String, Map<Uuid, Set<Integer>>> held = new HashMap<>();
    members.forEach(member -> held.put(member, new HashMap<>()));
    Map<Uuid, Map<Integer, String>> ownersByTopic = new HashMap<>();
    for (int region = 0; region < owners.size(); region++) {
      String owner = owners.get(region);
      if (held.containsKey(owner)) {
        Uuid topic = topicId(region / shape.regionsPerTopic());
        int partition = region % shape.regionsPerTopic();
        held.get(owner).computeIfAbsent(topic, id -> new HashSet<>()).add(partition);
        ownersByTopic.computeIfAbsent(topic, id -> new HashMap<>()).put(partition, owner);
      }
    }
    Map<String, MemberSubscriptionAndAssignmentImpl> specs = new HashMap<>();
    held.forEach(
        (member, partitions) ->
            specs.put(
                member,
                new MemberSubscriptionAndAssignmentImpl(
                    Optional.empty(), Optional.empty(), topics, new Assignment(partitions))));
    GroupSpec spec = new GroupSpecImpl(specs, SubscriptionType.HOMOGENEOUS, ownersByTopic);
    return () -> {
      GroupAssignment result = assignor.assign(spec, this);
      return () -> owners(result);
    };
  }

  @Override
  public int numPartitions(Uuid topic) {
    return shape.regionsPerTopic();
  }

  @Override
  public Set<String> racksForPartition(Uuid topic, int partition) {
    return Set.of();
  }

  private List<String> owners(GroupAssignment result) {
    String[] owners = new String[shape.regions()];
    result
        .members()
        .forEach(
            (member, assignment) ->
                assignment
                    .partitions()
                    .forEach(
                        (topic, partitions) -> {
                          int first =
                              (int) topic.getLeastSignificantBits() * shape.regionsPerTopic();
                          partitions.forEach(partition -> owners[first + partition] = member);
                        }));
    return Arrays.asList(owners);
  }

  static Uuid topicId(int topic) {
    return new Uuid(1, topic);
  }
}
