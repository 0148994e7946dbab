package io.weir.iotdb.cli;

import io.weir.Health;
import io.weir.iotdb.ops.report.NodeReport;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.ops.report.StatusReport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What is wrong with the nodes themselves, in words. */
final class NodeProblems {
  private static final long WAL_WARNING_PERCENT = 80;

  final List<String> critical = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();

  /** What is as the operator has set it up, but worth knowing. */
  final List<String> notes = new ArrayList<>();

  NodeProblems(StatusReport report) {
    Map<Long, List<String>> bySettings = new LinkedHashMap<>();
    for (NodeReport node : report.nodes()) {
      if (node.node() == null) {
        node.faults().forEach(fault -> critical.add("On this DataNode, " + fault));
        Optional.ofNullable(node.protocolLimit()).ifPresent(notes::add);
        Optional.ofNullable(node.settingsFault())
            .ifPresent(
                fault -> warnings.add("The last good settings stay in force, since " + fault));
      } else {
        judge(node, "Node " + node.node() + ": ");
      }
      if (node.settingsHash() != null) {
        bySettings.computeIfAbsent(node.settingsHash(), hash -> new ArrayList<>()).add(node.node());
      }
    }
    if (bySettings.size() > 1) {
      warnings.add(
          "The nodes' settings differ: "
              + bySettings.values().stream()
                  .map(alike -> String.join(", ", alike))
                  .collect(Collectors.joining(" against "))
              + "; `settings` on each shows how");
    }
    if (report.isOfCluster()) {
      judgeLeaders(report.queues());
    }
    judgeWal(report.queues());
  }

  /** The bound is the node's, so all its Regions with a backlog show the same figure. */
  private void judgeWal(List<QueueReport> queues) {
    Map<String, Long> percentByPlace = new TreeMap<>();
    for (QueueReport queue : queues) {
      Long percent = queue.getRetentionUsedPercent();
      if (percent != null && percent >= WAL_WARNING_PERCENT) {
        String place =
            queue.getNode() == null ? "On this DataNode," : "Node " + queue.getNode() + ":";
        percentByPlace.merge(place, percent, Math::max);
      }
    }
    percentByPlace.forEach(
        (place, percent) ->
            warnings.add(
                place
                    + " the WAL that subscriptions hold is at "
                    + percent
                    + "% of its bound. Past it no row is lost, but backlogs come from the"
                    + " database's files, and rows may repeat"));
  }

  private void judgeLeaders(List<QueueReport> queues) {
    Map<List<String>, List<QueueReport>> claims = new LinkedHashMap<>();
    for (QueueReport queue : queues) {
      if (queue.health() == Health.INACTIVE) {
        critical.add(Verdict.place(queue) + ": no node that answered leads it");
      } else if (queue.isLeader()) {
        List<String> region = Arrays.asList(queue.getGroup(), queue.getTopic(), queue.getRegion());
        claims.computeIfAbsent(region, any -> new ArrayList<>()).add(queue);
      }
    }
    for (List<QueueReport> leaders : claims.values()) {
      if (leaders.size() > 1) {
        critical.add(
            Verdict.place(leaders.get(0))
                + ": "
                + leaders.stream().map(QueueReport::getNode).collect(Collectors.joining(" and "))
                + " each claim to lead it, so rows may repeat or come out of order");
      }
    }
  }

  private void judge(NodeReport node, String place) {
    if (node.fault() != null) {
      critical.add(place + node.fault());
    } else if (!node.isActive()) {
      critical.add(place + "Weir is not active; `status` there says why");
    } else if (node.partsOff() > 0) {
      warnings.add(place + "parts of Weir are off; `status` there says which");
    }
    if (node.faultCount() > 0) {
      critical.add(place + "Weir has a fault; `status` there says which");
    }
    if (node.settingsFault() != null) {
      warnings.add(place + "its settings file is refused; `status` there says why");
    }
  }
}
