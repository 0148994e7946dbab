package io.weir.testbed.cluster;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The one data Region of a database, as the ConfigNode sees it, and the ways to move it. */
public record Region(Cluster cluster, String database) {
  private static final Duration LIMIT = Duration.ofMinutes(3);

  /** The DataNodes hear of a change after the ConfigNode has decided it. */
  private static final Duration NEWS = Duration.ofSeconds(2);

  public static Region of(Cluster cluster, String device) {
    return new Region(cluster, device.substring(0, device.lastIndexOf('.')));
  }

  /** The running node that leads it now, if any does. */
  public Optional<Node> leader() {
    return leaderAmong(replicas());
  }

  /** The same for each of several Regions, with one query for each model. */
  public static List<Optional<Node>> leaders(List<Region> regions) {
    Map<Boolean, List<Map<String, String>>> byModel = new HashMap<>();
    List<Optional<Node>> leaders = new ArrayList<>();
    for (Region region : regions) {
      List<Map<String, String>> all =
          byModel.computeIfAbsent(Sql.isOfTree(region.database), model -> region.allRegions());
      leaders.add(region.leaderAmong(region.own(all)));
    }
    return leaders;
  }

  private Optional<Node> leaderAmong(List<Map<String, String>> replicas) {
    return replicas.stream()
        .filter(row -> row.get("Role").equals("Leader") && row.get("Status").equals("Running"))
        .map(this::node)
        .filter(Node::isUp)
        .findAny();
  }

  public Node awaitLeader() {
    return awaitLeader(node -> true);
  }

  public Node awaitLeader(Predicate<Node> wanted) {
    Optional<Node> now = leader().filter(wanted);
    if (now.isEmpty()) {
      now = Wait.until(LIMIT, () -> leader().filter(wanted), Optional::isPresent);
      Wait.sleep(NEWS);
    }
    return now.orElseThrow(() -> new IllegalStateException("no fit leader among " + replicas()));
  }

  public List<Node> followers() {
    Node leader = awaitLeader();
    return holders().stream().filter(node -> !node.equals(leader)).toList();
  }

  /** Waits until each replica has what the others have written. */
  public void awaitReplicated() {
    String region = "DataRegion[%s]\",type=\"syncLag".formatted(id());
    Supplier<List<Long>> lags =
        () ->
            holders().stream()
                .flatMap(node -> Readings.metric(node, "iot_consensus", region).stream())
                .toList();
    List<Long> none = Collections.nCopies(holders().size(), 0L);
    if (!Wait.until(LIMIT, () -> lags.get().equals(none))) {
      throw new IllegalStateException("IoTDB's replicas are behind by " + lags.get());
    }
  }

  /** IoTDB has no command for this, but takes leadership from a node that is read-only. */
  public void moveLeaderTo(Node next) {
    List<Node> others = holders().stream().filter(node -> !node.equals(next)).toList();
    others.forEach(node -> execute(node, "set system to readonly on local"));
    try {
      awaitLeader(next::equals);
    } finally {
      others.forEach(node -> execute(node, "set system to running on local"));
    }
    Wait.until(
        LIMIT, () -> replicas().stream().allMatch(row -> row.get("Status").equals("Running")));
  }

  /** Moves that node's replica to a node that has none, and waits until it is there. */
  public void migrateFrom(Node source) {
    List<Node> before = holders();
    Node target =
        cluster.dataNodes().stream()
            .filter(node -> !before.contains(node))
            .findFirst()
            .orElseThrow();
    Membership members = new Membership(cluster);
    execute(
        source,
        "migrate region %s from %s to %s".formatted(id(), members.id(source), members.id(target)));
    if (!Wait.until(LIMIT, () -> holders().contains(target) && !holders().contains(source))) {
      throw new IllegalStateException("IoTDB left the Region at " + replicas());
    }
    awaitLeader();
    Wait.sleep(NEWS);
  }

  /** The nodes that have a replica, whether they run or not. */
  public List<Node> holders() {
    return replicas().stream().map(this::node).toList();
  }

  /** Each replica's node and role, for a log. */
  public List<String> roles() {
    return replicas().stream().map(row -> node(row) + " " + row.get("Role")).toList();
  }

  public String id() {
    return replicas().get(0).get("RegionId");
  }

  private List<Map<String, String>> replicas() {
    return own(allRegions());
  }

  private List<Map<String, String>> own(List<Map<String, String>> all) {
    return all.stream()
        .filter(row -> row.get("Type").equals("DataRegion") && row.get("Database").equals(database))
        .toList();
  }

  private List<Map<String, String>> allRegions() {
    return Wait.retrying(
        () -> {
          try (Sql sql = Sql.inModelOf(database, cluster.answering().get(0))) {
            return sql.query("show regions");
          }
        });
  }

  private Node node(Map<String, String> row) {
    return cluster.dataNodes().stream().filter(node -> node.isIn(row)).findAny().orElseThrow();
  }

  private void execute(Node node, String statement) {
    Sql.insist(() -> Sql.inModelOf(database, node), statement);
  }
}
