package io.weir.testbed.cluster;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The DataNodes that the ConfigNode knows, and the way to take one out. */
public record Membership(Cluster cluster) {
  private static final Duration LIMIT = Duration.ofMinutes(6);

  /**
   * Adds a fresh DataNode and then removes that one. The other way round, IoTDB refuses to leave
   * fewer nodes than the data or the schema has replicas. Returns the fresh one.
   */
  public Node replace(Node old) {
    Node fresh = cluster.addDataNode();
    remove(old);
    return fresh;
  }

  /** Runs {@code remove datanode}, and waits until its Regions have moved and it has ended. */
  public void remove(Node node) {
    String id = id(node);
    Node other = cluster.answering().stream().filter(one -> !one.equals(node)).findFirst().get();
    Sql.insist(() -> new Sql(other), "remove datanode " + id);
    if (!Wait.until(LIMIT, () -> known(other).stream().noneMatch(row -> node.isIn(row)))) {
      throw new IllegalStateException("IoTDB has not removed " + node + ": " + known(other));
    }
    node.retire();
  }

  /** The number by which statements name that node. */
  String id(Node node) {
    return known(cluster.answering().get(0)).stream()
        .filter(row -> node.isIn(row))
        .findAny()
        .orElseThrow()
        .get("NodeID");
  }

  private static List<Map<String, String>> known(Node asked) {
    return Wait.retrying(
        () -> {
          try (Sql sql = new Sql(asked)) {
            return sql.query("show datanodes");
          }
        });
  }
}
