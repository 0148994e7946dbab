package io.weir.iotdb.ops.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.weir.ClosedException;
import io.weir.GroupFailedException;
import io.weir.Health;
import io.weir.QueueStatus;
import io.weir.Totals;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Topic;
import io.weir.iotdb.losses.Loss;
import io.weir.iotdb.support.Log;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Adds to a status what the filter admits of one group. */
final class GroupReader {
  private static final Topic GONE = new Topic() {};

  /** Puts DataRegion[9] before DataRegion[10]. */
  private static final Comparator<QueueReport> QUEUE_ORDER =
      Comparator.comparing(QueueReport::getTopic)
          .thenComparingInt(queue -> queue.getRegion().length())
          .thenComparing(QueueReport::getRegion);

  private final String name;
  private final Filter filter;
  private final Attendance attendance;
  private final List<Loss> losses;

  GroupReader(String name, Filter filter, Attendance attendance, List<Loss> losses) {
    this.name = name;
    this.filter = filter;
    this.attendance = attendance;
    this.losses = losses;
  }

  /** The group is empty if it is not open. */
  void add(Optional<Group> group, StatusReport report) {
    try {
      if (!group.isPresent()) {
        addClosed(report);
      } else if (group.get().failed()) {
        addFaulty(StatusReport.STOPPED, report);
      } else {
        group.get().refresh();
        addOpen(group.get(), report);
      }
    } catch (ClosedException droppedMeanwhile) {
      addClosed(report);
    } catch (GroupFailedException e) {
      group.get().fail(e);
      addFaulty(StatusReport.STOPPED, report);
    } catch (RuntimeException e) {
      addFaulty("It cannot be read: " + Log.quote(e.toString()), report);
    }
  }

  private void addFaulty(String fault, StatusReport report) {
    addLosses(report);
    report.groups().add(GroupReport.faulty(name, fault, lost(any -> true)));
  }

  private void addClosed(StatusReport report) {
    List<TopicReport> topics = topics(Collections.emptyList(), Collections.emptyList(), null);
    report.topics().addAll(topics);
    if (addLosses(report) || !topics.isEmpty()) {
      report.groups().add(GroupReport.closed(name, lost(any -> true)));
    }
  }

  /** If it throws, it has added nothing. */
  private void addOpen(Group group, StatusReport report) {
    List<QueueReport> regions =
        group.broker().status().stream()
            .filter(queue -> filter.admitsQueue(queue.topic(), queue.region()))
            .map(queue -> queue(group, queue))
            .sorted(QUEUE_ORDER)
            .collect(toList());
    List<ConsumerReport> members = members(group, regions);
    List<QueueReport> chosen =
        regions.stream()
            .filter(
                queue ->
                    filter.consumer() == null
                        || members.stream().anyMatch(member -> feeds(queue, member)))
            .collect(toList());
    List<TopicReport> topics = topics(chosen, members, group);
    GroupReport whole =
        GroupReport.working(
            name,
            group.refusal().orElseGet(() -> group.hostFault().orElse(null)),
            group.broker().counters(),
            group.hostCounts(),
            lost(any -> true));

    report.queues().addAll(chosen);
    report.topics().addAll(topics);
    if (addLosses(report)
        || !topics.isEmpty()
        || !filter.narrowsGroups()
        || (filter.consumer() != null && !members.isEmpty())) {
      report.consumers().addAll(members);
      report.groups().add(whole);
    }
  }

  private QueueReport queue(Group group, QueueStatus queue) {
    String topic = queue.topic();
    return new QueueReport(
        name,
        queue,
        attendance.statusOf(
            name, topic, queue.health(), () -> group.settings().stallTimeoutMs(topic)),
        group.topic(topic).orElse(GONE),
        lost(loss -> loss.topic().equals(topic) && loss.region().equals(queue.region())));
  }

  private List<ConsumerReport> members(Group group, List<QueueReport> regions) {
    Map<String, List<QueueReport>> byOwner =
        regions.stream()
            .filter(queue -> queue.getOwner() != null)
            .collect(groupingBy(QueueReport::getOwner));
    return group.broker().consumers().stream()
        .map(
            one ->
                new ConsumerReport(
                    name, one, byOwner.getOrDefault(one.name(), Collections.emptyList())))
        .filter(one -> filter.admitsConsumer(one.getConsumer(), one.getTopics()))
        .collect(toList());
  }

  private static boolean feeds(QueueReport queue, ConsumerReport member) {
    if (queue.getOwner() != null) {
      return queue.getOwner().equals(member.getConsumer());
    }
    return queue.health() != Health.INACTIVE && member.getTopics().contains(queue.getTopic());
  }

  /**
   * Those of the Regions, and any without a consumer: it expires even if it has no Region here. The
   * group is null if it is not open.
   */
  private List<TopicReport> topics(
      List<QueueReport> regions, List<ConsumerReport> members, Group group) {
    Map<String, List<QueueReport>> byTopic =
        regions.stream().collect(groupingBy(QueueReport::getTopic, TreeMap::new, toList()));
    attendance.unattended(name).keySet().stream()
        .filter(filter::admitsWholeTopic)
        .forEach(topic -> byTopic.putIfAbsent(topic, Collections.emptyList()));
    Map<String, Long> polling =
        members.stream()
            .flatMap(member -> member.getTopics().stream())
            .collect(groupingBy(topic -> topic, counting()));
    return byTopic.keySet().stream()
        .map(
            topic ->
                new TopicReport(
                    name,
                    topic,
                    byTopic.get(topic),
                    polling.getOrDefault(topic, 0L),
                    group == null || filter.narrowsTopics()
                        ? Optional.empty()
                        : group.totals(topic).flatMap(Totals::trend),
                    lost(loss -> loss.topic().equals(topic)),
                    Optional.ofNullable(attendance.unattended(name).get(topic))))
        .collect(toList());
  }

  /** Returns whether there were any. */
  private boolean addLosses(StatusReport report) {
    return report
        .losses()
        .addAll(
            losses.stream()
                .filter(loss -> filter.consumer() == null)
                .filter(loss -> filter.admitsQueue(loss.topic(), loss.region()))
                .collect(toList()));
  }

  private Loss lost(Predicate<Loss> where) {
    return losses.stream().filter(where).reduce(Loss.NONE, Loss::plus);
  }
}
