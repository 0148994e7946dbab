package io.weir.iotdb.cli;

import io.weir.Health;
import io.weir.iotdb.ops.report.NodeReport;
import io.weir.iotdb.ops.report.StatusReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What is wrong with the nodes themselves, in words. */
final class NodeProblems {
  final List<String> critical = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();

  NodeProblems(StatusReport report) {
    Map<Long, List<String>> bySettings = new LinkedHashMap<>();
    for (NodeReport node : report.nodes()) {
      if (node.node() == null) {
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
      report.queues().stream()
          .filter(queue -> queue.health() == Health.INACTIVE)
          .forEach(
              queue ->
                  critical.add(
                      Verdict.place(queue.getGroup(), queue.getTopic())
                          + ", "
                          + Cells.name(queue.getRegion())
                          + ": no node that answered leads it"));
    }
  }

  private void judge(NodeReport node, String place) {
    if (node.fault() != null) {
      critical.add(place + node.fault());
    } else if (!node.isActive()) {
      critical.add(place + "Weir is not active; `status` there says why");
    } else if (node.partsOff() > 0) {
      warnings.add(
          place + "Weir does not serve a broker or count its losses; `status` there says why");
    }
    if (node.settingsFault() != null) {
      warnings.add(place + "its settings file is refused; `status` there says why");
    }
  }
}
