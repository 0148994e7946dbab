package io.weir.iotdb.cli;

import io.weir.iotdb.ops.cluster.ClusterView;
import io.weir.iotdb.ops.cluster.Endpoint;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that asks several DataNodes over the network, in place of one on this machine. */
final class ClusterOptions {
  static final int TIMEOUT_SECONDS = 5;

  @Option(
      names = "--nodes",
      paramLabel = "URL",
      split = ",",
      description =
          "Show the whole cluster, from each DataNode's Prometheus endpoint: a URL, or host:port.")
  List<String> nodes;

  boolean isGiven() {
    return nodes != null;
  }

  ClusterView ask(NodeCommand command, Long pid) throws InterruptedException {
    command.require(pid == null, "--nodes and a PID exclude each other");
    command.require(!nodes.isEmpty(), "--nodes needs at least one address");
    List<Endpoint> endpoints = new ArrayList<>();
    try {
      nodes.forEach(node -> endpoints.add(new Endpoint(node)));
    } catch (IllegalArgumentException e) {
      command.require(false, "--nodes: " + e.getMessage());
    }
    return new ClusterView(endpoints, command.timeoutSeconds(TIMEOUT_SECONDS), command.main.clock);
  }
}
