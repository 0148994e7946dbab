package io.weir.iotdb.ops.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.weir.ClosedException;
import io.weir.ConsumerStatus;
import io.weir.GroupFailedException;
import io.weir.NotFoundException;
import io.weir.QueueStatus;
import io.weir.Totals;
import io.weir.Trend;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Topic;
import io.weir.iotdb.losses.Loss;
import io.weir.iotdb.support.Log;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** Adds all of one group to a status, which has no totals yet. */
final class GroupReader {
  static final Topic GONE = new Topic() {};

  private final String name;
  private final Attendance attendance;
  private final List<Loss> losses;

  GroupReader(String name, Attendance attendance, List<Loss> losses) {
    this.name = name;
    this.attendance = attendance;
    this.losses = losses;
  }

  /** The group is empty if it is not open. */
  void add(Optional<Group> group, StatusReport report) {
    report.losses().addAll(losses);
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
    report.groups().add(GroupReport.faulty(name, fault, lost(any -> true)));
  }

  private void addClosed(StatusReport report) {
    List<TopicReport> topics = topics(Collections.emptySet(), topic -> Optional.empty());
    report.topics().addAll(topics);
    if (!losses.isEmpty() || !topics.isEmpty()) {
      report.groups().add(GroupReport.closed(name, lost(any -> true)));
    }
  }

  /** If it throws, it has added nothing. */
  private void addOpen(Group group, StatusReport report) {
    List<QueueStatus> queues = group.broker().status();
    Map<String, List<QueueStatus>> byTopic =
        queues.stream().collect(groupingBy(QueueStatus::topic));
    List<QueueReport> regions = new ArrayList<>();
    queues.forEach(queue -> queue(group, queue).ifPresent(regions::add));
    List<ConsumerReport> members = members(group, byTopic);
    List<TopicReport> topics =
        topics(byTopic.keySet(), topic -> group.totals(topic).flatMap(Totals::trend));
    GroupReport whole =
        GroupReport.working(
            name,
            group.refusal().orElseGet(() -> group.hostFault().orElse(null)),
            group.broker().counters(),
            group.hostCounts(),
            lost(any -> true));

    report.queues().addAll(regions);
    report.topics().addAll(topics);
    report.consumers().addAll(members);
    report.groups().add(whole);
  }

  /** Empty if the queue has gone meanwhile. */
  private Optional<QueueReport> queue(Group group, QueueStatus queue) {
    String topic = queue.topic();
    Map<String, Long> holders = new TreeMap<>();
    try {
      if (queue.keys() > 0) {
        group
            .broker()
            .keyHolders(topic, queue.region())
            .forEach(holder -> holders.put(holder.consumer(), holder.keys()));
      }
      return Optional.of(
          new QueueReport(
              name,
              queue,
              attendance.statusOf(
                  name, topic, queue.health(), () -> group.settings().stallTimeoutMs(topic)),
              group.topic(topic).orElse(GONE),
              lost(loss -> loss.topic().equals(topic) && loss.region().equals(queue.region())),
              ParkedReport.of(group, queue),
              holders));
    } catch (NotFoundException gone) {
      return Optional.empty();
    }
  }

  private List<ConsumerReport> members(Group group, Map<String, List<QueueStatus>> byTopic) {
    List<ConsumerStatus> consumers = group.broker().consumers();
    Map<String, Idleness.Work> work = new HashMap<>();
    byTopic.forEach(
        (topic, queues) -> {
          if (group.settings().splitsByDevice(topic)) {
            long readers = consumers.stream().filter(one -> one.topics().contains(topic)).count();
            work.put(topic, new Idleness.Work(queues, readers));
          }
        });
    List<ConsumerReport> members = new ArrayList<>();
    for (ConsumerStatus one : consumers) {
      List<Idleness.Work> read =
          one.topics().stream().map(work::get).filter(Objects::nonNull).collect(toList());
      members.add(new ConsumerReport(name, one, Idleness.of(one, read)));
    }
    return members;
  }

  /** Those, and any without a consumer: it expires even if it has no Region here. */
  private List<TopicReport> topics(Set<String> open, Function<String, Optional<Trend>> trend) {
    Set<String> all = new TreeSet<>(open);
    all.addAll(attendance.unattended(name).keySet());
    return all.stream()
        .map(
            topic ->
                new TopicReport(
                    name,
                    topic,
                    trend.apply(topic),
                    lost(loss -> loss.topic().equals(topic)),
                    Optional.ofNullable(attendance.unattended(name).get(topic))))
        .collect(toList());
  }

  private Loss lost(Predicate<Loss> where) {
    return losses.stream().filter(where).reduce(Loss.NONE, Loss::plus);
  }
}
