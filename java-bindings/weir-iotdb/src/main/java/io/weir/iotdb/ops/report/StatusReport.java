package io.weir.iotdb.ops.report;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.weir.ClosedException;
import io.weir.Counters;
import io.weir.GroupFailedException;
import io.weir.Health;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Topic;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Log;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * All the figures of a DataNode, or of several: what the command line, the MXBean and the metrics
 * show.
 */
public final class StatusReport {
  public static final String STOPPED =
      "Weir failed in it, so it has stopped. Restart this DataNode; its log has the cause.";

  private static final Topic GONE = new Topic() {};

  /** Puts DataRegion[9] before DataRegion[10]. */
  private static final Comparator<QueueReport> QUEUE_ORDER =
      Comparator.comparing(QueueReport::getTopic)
          .thenComparingInt(queue -> queue.getRegion().length())
          .thenComparing(QueueReport::getRegion);

  private final List<QueueReport> queues = new ArrayList<>();
  private final List<TopicReport> topics = new ArrayList<>();
  private final List<ConsumerReport> consumers = new ArrayList<>();
  private final List<GroupReport> groups = new ArrayList<>();

  private HostReport host;
  private final List<NodeReport> nodes = new ArrayList<>();

  private StatusReport() {}

  /** Reads the groups as they are now. One that cannot be read hides no other. */
  public static StatusReport of(Collection<Group> all, Filter filter) {
    StatusReport report = new StatusReport();
    all.stream()
        .filter(group -> filter.admitsGroup(group.name()))
        .sorted(Comparator.comparing(Group::name))
        .forEachOrdered(group -> report.add(group, filter));
    return report;
  }

  private void add(Group group, Filter filter) {
    try {
      if (!group.failed()) {
        group.refresh();
        read(group, filter);
        return;
      }
    } catch (ClosedException droppedMeanwhile) {
      return;
    } catch (GroupFailedException e) {
      group.fail(e);
    } catch (RuntimeException e) {
      groups.add(GroupReport.faulty(group.name(), "It cannot be read: " + Log.quote(e.toString())));
      return;
    }
    groups.add(GroupReport.faulty(group.name(), STOPPED));
  }

  private void read(Group group, Filter filter) {
    String name = group.name();
    List<QueueReport> regions =
        group.broker().status().stream()
            .filter(queue -> filter.admitsQueue(queue.topic(), queue.region()))
            .map(queue -> new QueueReport(name, queue, group.topic(queue.topic()).orElse(GONE)))
            .sorted(QUEUE_ORDER)
            .collect(toList());
    Map<String, List<QueueReport>> byOwner =
        regions.stream()
            .filter(queue -> queue.getOwner() != null)
            .collect(groupingBy(QueueReport::getOwner));
    List<ConsumerReport> members =
        group.broker().consumers().stream()
            .map(
                one ->
                    new ConsumerReport(
                        name, one, byOwner.getOrDefault(one.name(), Collections.emptyList())))
            .filter(one -> filter.admitsConsumer(one.getConsumer(), one.getTopics()))
            .collect(toList());
    Map<String, Long> polling =
        members.stream()
            .flatMap(member -> member.getTopics().stream())
            .collect(groupingBy(topic -> topic, counting()));
    Counters counters = group.broker().counters();

    List<QueueReport> chosen =
        regions.stream()
            .filter(
                queue ->
                    filter.consumer() == null
                        || members.stream().anyMatch(member -> feeds(queue, member)))
            .collect(toList());
    queues.addAll(chosen);
    chosen.stream()
        .collect(groupingBy(QueueReport::getTopic, TreeMap::new, toList()))
        .forEach(
            (topic, parts) ->
                group
                    .totals(topic)
                    .map(
                        totals ->
                            new TopicReport(
                                parts,
                                polling.getOrDefault(topic, 0L),
                                totals,
                                filter.narrowsTopics()))
                    .ifPresent(topics::add));
    if (!chosen.isEmpty()
        || !filter.narrowsGroups()
        || (filter.consumer() != null && !members.isEmpty())) {
      consumers.addAll(members);
      groups.add(
          GroupReport.working(
              name,
              group.refusal().orElseGet(() -> group.hostFault().orElse(null)),
              counters,
              group.hostCounts(),
              group.broker().totals().losses()));
    }
  }

  private static boolean feeds(QueueReport queue, ConsumerReport member) {
    if (queue.getOwner() != null) {
      return queue.getOwner().equals(member.getConsumer());
    }
    return queue.health() != Health.INACTIVE && member.getTopics().contains(queue.getTopic());
  }

  /** Adds what the agent made of its host and of its settings, and returns this report. */
  public StatusReport on(HostReport fitted, AgentOptions options) {
    host = fitted;
    nodes.add(new NodeReport(fitted, options));
    return this;
  }

  /** This node, or each that a view of the cluster has asked. */
  public List<NodeReport> nodes() {
    return nodes;
  }

  public boolean isOfCluster() {
    return nodes.stream().anyMatch(node -> node.node() != null);
  }

  /** Empty in a view of the cluster, and in the answer of an older agent. */
  public Optional<HostReport> host() {
    return Optional.ofNullable(host);
  }

  public List<QueueReport> queues() {
    return queues;
  }

  public List<TopicReport> topics() {
    return topics;
  }

  public List<ConsumerReport> consumers() {
    return consumers;
  }

  public List<GroupReport> groups() {
    return groups;
  }
}
