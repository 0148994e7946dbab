package io.weir.iotdb.ops.report;

import io.weir.iotdb.losses.Loss;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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

  StatusReport() {}

  void setHost(HostReport fitted) {
    host = fitted;
  }

  /**
   * What the filter admits, with its totals. It takes this report's parts, so call it once.
   *
   * @param complete whether all Regions are here; if not, no total is known
   */
  public StatusReport select(Filter filter, boolean complete) {
    return new Selection(this, filter, complete).report();
  }

  /** This node, or each that a view of the cluster has asked. */
  public List<NodeReport> nodes() {
    return nodes;
  }

  public boolean isOfCluster() {
    return nodes.stream().anyMatch(node -> node.node() != null);
  }

  /** Empty in a view of the cluster. */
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
