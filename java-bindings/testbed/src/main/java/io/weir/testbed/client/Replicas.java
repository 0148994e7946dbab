package io.weir.testbed.client;

import io.weir.testbed.cluster.Cluster;
import io.weir.testbed.cluster.Node;
import io.weir.testbed.cluster.Sql;
import io.weir.testbed.cluster.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The rows that each replica of a database holds. A query asks only one of them, so these come from
 * each node's own TsFiles, after a flush. Deletions are not applied, and a node that is down or
 * frozen is left out.
 */
public record Replicas(List<Replica> all) {
  /** One Region on one node. */
  public record Replica(String region, Node node, Set<Row> rows) {}

  private static final Duration LOOK_EVERY = Duration.ofSeconds(1);

  /** As they are now, although replication may be under way. */
  public static Replicas read(Cluster cluster, String database) {
    return Wait.retrying(() -> readOnce(cluster, database));
  }

  /** Once they are equal, or have not changed for the whole patience. Stop the writes first. */
  public static Replicas settled(Cluster cluster, String database, Duration patience) {
    return settled(cluster, database, patience, replicas -> replicas.differing().isEmpty());
  }

  /** The same, once they are as wanted. */
  public static Replicas settled(
      Cluster cluster, String database, Duration patience, Predicate<Replicas> wanted) {
    Replicas replicas = read(cluster, database);
    long lastChange = System.nanoTime();
    while (!wanted.test(replicas) && Wait.since(lastChange).compareTo(patience) < 0) {
      Wait.sleep(LOOK_EVERY);
      Replicas before = replicas;
      replicas = read(cluster, database);
      if (!replicas.equals(before)) {
        lastChange = System.nanoTime();
      }
    }
    return replicas;
  }

  /** The rows that at least one replica holds. */
  public Set<Row> stored() {
    return all.stream().flatMap(one -> one.rows.stream()).collect(Collectors.toSet());
  }

  /** The rows that one replica of a Region holds and another lacks. */
  public Set<Row> differing() {
    return all.stream().flatMap(one -> lackedBy(one).stream()).collect(Collectors.toSet());
  }

  /** Those of the rows that some replica of their Region lacks, or all do. */
  public List<Row> lacking(Collection<Row> rows) {
    Set<Row> differing = differing();
    return rows.stream()
        .filter(
            row -> differing.contains(row) || all.stream().noneMatch(one -> one.rows.contains(row)))
        .toList();
  }

  /** The rows that this replica lacks and another of its Region holds. */
  public Set<Row> lackedBy(Replica replica) {
    return all.stream()
        .filter(other -> other.region.equals(replica.region))
        .flatMap(other -> other.rows.stream())
        .filter(row -> !replica.rows.contains(row))
        .collect(Collectors.toSet());
  }

  /** The files that compaction has made, whose names end in how often they were merged. */
  public List<String> compactedFiles(String database) {
    return all.stream()
        .flatMap(one -> one.node.tsFiles(database, one.region).stream())
        .map(Path::toString)
        .filter(file -> !file.endsWith("-0-0.tsfile"))
        .toList();
  }

  @Override
  public String toString() {
    return all.stream()
        .map(
            one ->
                "Region %s on %s has %d rows and lacks %d"
                    .formatted(one.region, one.node, one.rows.size(), lackedBy(one).size()))
        .collect(Collectors.joining("; "));
  }

  private static Replicas readOnce(Cluster cluster, String database) {
    List<Node> nodes = cluster.answering();
    List<Map<String, String>> regions;
    try (Sql sql = Sql.inModelOf(database, nodes.get(0))) {
      regions = sql.query("show regions");
    }
    List<Replica> replicas = new ArrayList<>();
    for (Node node : nodes) {
      node.flush();
      for (Map<String, String> row : regions) {
        if (row.get("Type").equals("DataRegion")
            && row.get("Database").equals(database)
            && node.isIn(row)) {
          String region = row.get("RegionId");
          replicas.add(new Replica(region, node, rows(node, database, region)));
        }
      }
    }
    if (replicas.isEmpty()) {
      throw new IllegalArgumentException("no running node holds a Region of " + database);
    }
    return new Replicas(List.copyOf(replicas));
  }

  /** Compaction may replace files meanwhile, and then the reading does not count. */
  private static Set<Row> rows(Node node, String database, String region) {
    try {
      List<Path> files = node.tsFiles(database, region);
      Set<Row> rows = new HashSet<>();
      files.forEach(file -> rows.addAll(TsFiles.rows(file.toFile())));
      if (!files.equals(node.tsFiles(database, region))) {
        throw new IOException("they change");
      }
      rows.removeIf(row -> row.time() == Row.SEED_TIME);
      return rows;
    } catch (IOException | UncheckedIOException e) {
      throw new IllegalStateException("cannot read the TsFiles of " + node + ": " + e, e);
    }
  }
}
