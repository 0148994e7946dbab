package io.weir.testbed.faults;

import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Row;
import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.scenario.Findings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads what each Region's replicas hold, and has them compared. */
final class ReplicaAudit {
  /** A node that replicates from its open WAL file waits 30 s for it to be finished. */
  private static final Duration REPLICATION = Duration.ofSeconds(75);

  /** The signs of 2.0.12's own faults of replication. */
  private static final List<Pattern> UNREPLICATED =
      List.of(
          Pattern.compile("InsertRowsNode cannot be cast"),
          Pattern.compile("to build sync log channel"),
          Pattern.compile("IoTConsensusRPC.*Fail to write WALEntry"));

  private final Cluster cluster;
  private final List<Lane> lanes;
  private final Map<Lane, ReplicaChecker> checkers = new HashMap<>();
  private final Map<Lane, Replicas> replicas = new HashMap<>();
  private final Map<Lane, List<Row>> acknowledgedBefore = new HashMap<>();
  private final Set<String> compacted = new HashSet<>();

  ReplicaAudit(Cluster cluster, List<Lane> lanes) {
    this.cluster = cluster;
    this.lanes = lanes;
    lanes.forEach(lane -> checkers.put(lane, new ReplicaChecker()));
  }

  /**
   * Only the last audit waits for replication. The others ask for the rows that were acknowledged
   * before the previous one, and for none while a node is down.
   */
  List<Problem> check(boolean last) {
    List<Problem> problems = new ArrayList<>();
    boolean whole = cluster.answering().equals(cluster.dataNodes());
    for (Lane lane : lanes) {
      ReplicaChecker checker = checkers.get(lane);
      List<Row> acknowledged = lane.acknowledged();
      List<Row> due = last ? acknowledged : acknowledgedBefore.getOrDefault(lane, List.of());
      acknowledgedBefore.put(lane, acknowledged);
      String database = lane.region().database();
      Replicas now =
          Replicas.settled(
              cluster,
              database,
              REPLICATION,
              read -> !whole || checker.newlyLacking(read, due).isEmpty());
      replicas.put(lane, now);
      compacted.addAll(now.compactedFiles(database));
      checker.noteStrays(now, lane.unacknowledged());
      if (whole) {
        List<Row> lacking = checker.check(now, due);
        if (!lacking.isEmpty()) {
          String words = "a replica lacks %d acknowledged rows: %s".formatted(lacking.size(), now);
          problems.add(new Problem(Problem.Kind.REPLICAS, words, lacking, faultsOfReplication()));
        }
      }
    }
    return problems;
  }

  /** As the last check found them. */
  Collection<Replicas> replicas() {
    return replicas.values();
  }

  /** The rows that any replica holds, but for those of failed writes that another one lacks. */
  Set<Row> stored() {
    Set<Row> rows = new HashSet<>();
    replicas.forEach(
        (lane, some) -> {
          some.all().forEach(replica -> rows.addAll(replica.rows()));
          rows.removeAll(checkers.get(lane).strays());
        });
    return rows;
  }

  /** The rows that only a follower holds. */
  Set<Row> notAtLeaders() {
    Set<Row> rows = new HashSet<>();
    replicas.forEach(
        (lane, some) -> {
          Node leader = lane.region().awaitLeader();
          some.all().stream()
              .filter(replica -> replica.node().equals(leader))
              .forEach(replica -> rows.addAll(some.lackedBy(replica)));
        });
    return rows;
  }

  void report(Findings findings) {
    findings.note("files that compaction made", compacted.size());
    findings.note(
        "rows not acknowledged",
        lanes.stream().mapToLong(lane -> lane.unacknowledged().size()).sum());
    findings.note(
        "of those, rows in only one replica",
        checkers.values().stream().mapToLong(checker -> checker.strays().size()).sum());
    findings.expect(
        "acknowledged rows that a replica lacked",
        checkers.values().stream().mapToLong(ReplicaChecker::lackingRows).sum(),
        0);
  }

  private List<String> faultsOfReplication() {
    List<String> lines = Logs.firstOfEach(Logs.of(cluster), UNREPLICATED);
    return lines.isEmpty() ? List.of("no log says any of " + UNREPLICATED) : lines;
  }
}
