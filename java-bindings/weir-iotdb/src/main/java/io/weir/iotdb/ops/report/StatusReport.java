package io.weir.iotdb.ops.report;

import static java.util.stream.Collectors.groupingBy;

import io.weir.ClosedException;
import io.weir.GroupFailedException;
import io.weir.iotdb.broker.Group;
import io.weir.iotdb.broker.Groups;
import io.weir.iotdb.losses.Loss;
import io.weir.iotdb.losses.LossBook;
import io.weir.iotdb.settings.AgentOptions;
import io.weir.iotdb.support.Log;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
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

  private final List<QueueReport> queues = new ArrayList<>();
  private final List<TopicReport> topics = new ArrayList<>();
  private final List<ConsumerReport> consumers = new ArrayList<>();
  private final List<GroupReport> groups = new ArrayList<>();

  private final List<Loss> losses = new ArrayList<>();
  private HostReport host;
  private final List<NodeReport> nodes = new ArrayList<>();

  private StatusReport() {}

  /** All groups that are open here, have lost something here, or have no consumer. */
  public static StatusReport ofNode(Filter filter) {
    return read(Groups.all(), filter, /* alsoClosed= */ true);
  }

  /** Only those groups. */
  public static StatusReport of(Collection<Group> open, Filter filter) {
    return read(open, filter, /* alsoClosed= */ false);
  }

  /** Reads the groups as they are now. One that cannot be read hides no other. */
  private static StatusReport read(Collection<Group> open, Filter filter, boolean alsoClosed) {
    Attendance attendance = Attendance.look();
    Map<String, List<Loss>> losses =
        LossBook.ofNode().all().stream().collect(groupingBy(Loss::group));
    Map<String, Optional<Group>> byName = new TreeMap<>();
    if (alsoClosed) {
      losses.keySet().forEach(name -> byName.put(name, Optional.empty()));
      attendance.unattendedGroups().forEach(name -> byName.put(name, Optional.empty()));
    }
    open.forEach(group -> byName.put(group.name(), Optional.of(group)));
    byName.keySet().removeIf(name -> !filter.admitsGroup(name));

    StatusReport report = new StatusReport();
    byName.forEach(
        (name, group) -> {
          GroupReader reader =
              new GroupReader(
                  name, filter, attendance, losses.getOrDefault(name, Collections.emptyList()));
          if (group.isPresent()) {
            report.add(group.get(), reader);
          } else {
            reader.addClosed(report);
          }
        });
    return report;
  }

  private void add(Group group, GroupReader reader) {
    try {
      if (!group.failed()) {
        group.refresh();
        reader.addOpen(group, this);
        return;
      }
    } catch (ClosedException droppedMeanwhile) {
      reader.addClosed(this);
      return;
    } catch (GroupFailedException e) {
      group.fail(e);
    } catch (RuntimeException e) {
      reader.addFaulty("It cannot be read: " + Log.quote(e.toString()), this);
      return;
    }
    reader.addFaulty(STOPPED, this);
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

  /** Where this node's losses were. Empty in a view of the cluster. */
  public List<Loss> losses() {
    return losses;
  }
}
