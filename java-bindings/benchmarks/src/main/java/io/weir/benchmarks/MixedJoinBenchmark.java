package io.weir.benchmarks;

import static io.weir.benchmarks.Shape.check;

import io.weir.Group;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.PartitionAssignor;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.assignor.RangeAssignor;
import org.apache.kafka.coordinator.group.assignor.UniformAssignor;
import org.apache.kafka.coordinator.group.modern.Assignment;
import org.apache.kafka.coordinator.group.modern.GroupSpecImpl;
import org.apache.kafka.coordinator.group.modern.MemberSubscriptionAndAssignmentImpl;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One consumer joins 1,000 that each read another random half of 1,000 topics of 50 Regions. */
public class MixedJoinBenchmark {
  static final String RANGE = "RangeAssignor";
  private static final int CONSUMERS = 1_000;
  private static final Shape SHAPE = new Shape(1_000, 50);

  /** The numbers of a consumer's topics, the same for both sides. */
  private static List<Integer> topicsOf(int consumer) {
    List<Integer> all =
        IntStream.range(0, SHAPE.topics()).boxed().collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(all, new Random(consumer));
    return all.subList(0, all.size() / 2);
  }

  /** Weir's side. The newcomer leaves again outside the timed part. */
  @State(Scope.Thread)
  public static class Weir {
    private final WeirAssignor assignor = new WeirAssignor(SHAPE);
    private final Group group = assignor.group;
    private long[] newcomersTopics;
    private long topicSet;
    private long newcomer;
    private long[] owned;

    @Setup
    public void open() {
      for (int consumer = 0; consumer < CONSUMERS; consumer++) {
        group.join(group.topicSet(ids(consumer)), group.addConsumer("consumer-" + consumer));
      }
      newcomersTopics = ids(CONSUMERS);
    }

    private long[] ids(int consumer) {
      return topicsOf(consumer).stream()
          .mapToLong(topic -> group.findTopic(Shape.topicName(topic)))
          .toArray();
    }

    @TearDown(Level.Invocation)
    public void checkAndLeave() {
      check(
          Math.abs(owned.length - SHAPE.regions() / CONSUMERS) <= 1,
          "the newcomer lacks its share");
      group.leave(newcomer);
      group.releaseTopicSet(topicSet);
    }

    @TearDown
    public void close() {
      assignor.close();
    }
  }

  /** Kafka's side: one of the broker's assignors, which both allow such a group. */
  @State(Scope.Thread)
  public static class Kafka {
    @Param(KafkaAssignor.UNIFORM)
    public String peer;

    private final KafkaUniform topics = new KafkaUniform(SHAPE);
    private PartitionAssignor assignor;
    private GroupSpec group;
    private GroupAssignment result;

    @Setup
    public void prepare() {
      assignor = peer.equals(RANGE) ? new RangeAssignor() : new UniformAssignor();
      group =
          spec(
              CONSUMERS + 1,
              assignor.assign(spec(CONSUMERS, new GroupAssignment(Map.of())), topics));
    }

    private static GroupSpec spec(int consumers, GroupAssignment before) {
      Map<String, MemberSubscriptionAndAssignmentImpl> members = new HashMap<>();
      Map<Uuid, Map<Integer, String>> owners = new HashMap<>();
      for (int consumer = 0; consumer < consumers; consumer++) {
        String name = "consumer-" + consumer;
        Map<Uuid, Set<Integer>> held =
            before.members().containsKey(name) ? before.members().get(name).partitions() : Map.of();
        held.forEach(
            (topic, partitions) ->
                partitions.forEach(
                    partition ->
                        owners.computeIfAbsent(topic, id -> new HashMap<>()).put(partition, name)));
        Set<Uuid> read =
            topicsOf(consumer).stream().map(KafkaUniform::topicId).collect(Collectors.toSet());
        members.put(
            name,
            new MemberSubscriptionAndAssignmentImpl(
                Optional.empty(), Optional.empty(), read, new Assignment(held)));
      }
      return new GroupSpecImpl(members, SubscriptionType.HETEROGENEOUS, owners);
    }

    @TearDown(Level.Iteration)
    public void checkResult() {
      int assigned =
          result.members().values().stream()
              .flatMap(member -> member.partitions().values().stream())
              .mapToInt(Set::size)
              .sum();
      check(assigned == SHAPE.regions(), "not each Region has one owner");
    }
  }

  @Benchmark
  public void weir(Weir state) {
    state.newcomer = state.group.addConsumer("newcomer");
    state.topicSet = state.group.topicSet(state.newcomersTopics);
    state.group.join(state.topicSet, state.newcomer);
    state.owned = state.group.owned(state.newcomer);
  }

  @Benchmark
  public void kafka(Kafka state) {
    state.result = state.assignor.assign(state.group, state.topics);
  }
}
