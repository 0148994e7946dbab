package io.weir.benchmarks;

import io.weir.Group;
import io.weir.Options;
import io.weir.TopicMode;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Weir's ownership, through the public Java API. */
final class WeirAssignor implements Assignor, AutoCloseable {
  /** Members here join and never poll. */
  final Group group = Group.open(Options.builder().consumerTimeout(Duration.ofDays(1)).build());

  final long[] queues;
  final long topicSet;
  private final Map<Long, String> names = new HashMap<>();

  WeirAssignor(Shape shape) {
    long[] topics =
        IntStream.range(0, shape.topics())
            .mapToLong(topic -> group.addTopic(Shape.topicName(topic), TopicMode.EXCLUSIVE))
            .toArray();
    List<String> regions =
        IntStream.range(0, shape.regionsPerTopic()).mapToObj(Shape::regionName).toList();
    queues =
        Arrays.stream(topics)
            .flatMap(topic -> Arrays.stream(group.addQueues(topic, regions)))
            .toArray();
    topicSet = group.topicSet(topics);
  }

  long register(String name) {
    long id = group.addConsumer(name);
    names.put(id, name);
    return id;
  }

  List<String> named(long[] owners) {
    return Arrays.stream(owners).mapToObj(names::get).toList();
  }

  @Override
  public List<String> assign(List<String> members) {
    Set<String> staying = new HashSet<>(members);
    for (long consumer : group.consumers()) {
      if (!staying.contains(names.get(consumer))) {
        group.leave(consumer);
      }
    }
    group.join(topicSet, members.stream().mapToLong(this::register).toArray());
    return named(group.owners(queues));
  }

  @Override
  public void close() {
    group.close();
  }
}
