package io.weir.iotdb.ops.report;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.weir.Health;
import io.weir.iotdb.losses.Loss;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Keeps what a filter admits of a node's or a cluster's report, and adds up its totals. */
final class Selection {
  /** Puts DataRegion[9] before DataRegion[10]. */
  private static final Comparator<QueueReport> QUEUE_ORDER =
      Comparator.comparing(QueueReport::getTopic)
          .thenComparingInt(queue -> queue.getRegion().length())
          .thenComparing(QueueReport::getRegion);

  private final StatusReport chosen = new StatusReport();
  private final Filter filter;
  private final boolean ofCluster;
  private final boolean complete;

  Selection(StatusReport all, Filter filter, boolean complete) {
    this.filter = filter;
    this.ofCluster = all.isOfCluster();
    this.complete = complete;
    chosen.nodes().addAll(all.nodes());
    Map<String, List<QueueReport>> queues = by(QueueReport::getGroup, all.queues());
    Map<String, List<TopicReport>> topics = by(TopicReport::getGroup, all.topics());
    Map<String, List<ConsumerReport>> consumers = by(ConsumerReport::getGroup, all.consumers());
    Map<String, List<Loss>> losses = by(Loss::group, all.losses());
    for (GroupReport group : all.groups()) {
      String name = group.getGroup();
      if (filter.admitsGroup(name)) {
        add(group, at(name, queues), at(name, topics), at(name, consumers), at(name, losses));
      }
    }
  }

  StatusReport report() {
    return chosen;
  }

  private void add(
      GroupReport group,
      List<QueueReport> queues,
      List<TopicReport> topics,
      List<ConsumerReport> members,
      List<Loss> losses) {
    members.removeIf(one -> !filter.admitsConsumer(one.getConsumer(), one.getTopics()));
    queues.removeIf(
        queue ->
            !filter.admitsQueue(queue.getTopic(), queue.getRegion())
                || (filter.consumer() != null
                    && members.stream().noneMatch(member -> feeds(queue, member))));
    queues.sort(QUEUE_ORDER);
    losses.removeIf(
        loss -> filter.consumer() != null || !filter.admitsQueue(loss.topic(), loss.region()));
    List<TopicReport> totals = totals(topics, queues, members);
    if (!filter.narrowsGroups()
        || !losses.isEmpty()
        || !totals.isEmpty()
        || group.isUnreadable()
        || (filter.consumer() != null && !members.isEmpty())) {
      chosen.groups().add(group);
      chosen.queues().addAll(queues);
      chosen.topics().addAll(totals);
      chosen.losses().addAll(losses);
      chosen.consumers().addAll(members);
      addHoldings(members, queues);
    }
  }

  private static boolean feeds(QueueReport queue, ConsumerReport member) {
    if (queue.getOwner() != null) {
      return queue.getOwner().equals(member.getConsumer())
          || queue.getDeviceHolders().containsKey(member.getConsumer());
    }
    return queue.health() != Health.INACTIVE && member.getTopics().contains(queue.getTopic());
  }

  private List<TopicReport> totals(
      List<TopicReport> topics, List<QueueReport> queues, List<ConsumerReport> members) {
    Map<String, List<QueueReport>> byTopic = by(QueueReport::getTopic, queues);
    Map<String, Long> polling =
        members.stream()
            .flatMap(member -> member.getTopics().stream())
            .collect(groupingBy(topic -> topic, counting()));
    topics.removeIf(
        topic ->
            !byTopic.containsKey(topic.getTopic()) && !filter.admitsWholeTopic(topic.getTopic()));
    for (TopicReport topic : topics) {
      List<QueueReport> counted = at(topic.getTopic(), byTopic);
      // In a cluster nobody leads such a Region, which makes the totals unknown.
      counted.removeIf(queue -> !ofCluster && queue.health() == Health.INACTIVE);
      topic.addUp(counted, polling.getOrDefault(topic.getTopic(), 0L), complete);
      if (filter.narrowsTopics() || topic.getLag() == null) {
        topic.forgetTrend();
      }
    }
    return topics;
  }

  private void addHoldings(List<ConsumerReport> members, List<QueueReport> queues) {
    Map<String, List<QueueReport>> byOwner =
        by(
            QueueReport::getOwner,
            queues.stream().filter(queue -> queue.getOwner() != null).collect(toList()));
    Map<String, Long> devices = new HashMap<>();
    queues.forEach(
        queue ->
            queue.getDeviceHolders().forEach((name, held) -> devices.merge(name, held, Long::sum)));
    for (ConsumerReport member : members) {
      String name = member.getConsumer();
      member.addUp(at(name, byOwner), devices.getOrDefault(name, 0L), complete);
    }
  }

  private static <T> Map<String, List<T>> by(Function<T, String> name, List<T> reports) {
    return reports.stream().collect(groupingBy(name));
  }

  private static <T> List<T> at(String name, Map<String, List<T>> reports) {
    return new ArrayList<>(reports.getOrDefault(name, emptyList()));
  }
}
