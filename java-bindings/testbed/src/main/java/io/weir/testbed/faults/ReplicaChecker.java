package io.weir.testbed.faults;

import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Row;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Compares the replicas of one Region with each other, and with what IoTDB has acknowledged. */
final class ReplicaChecker {
  private final Set<Row> lacking = new HashSet<>();
  private long strays;

  /** The acknowledged rows that a replica lacks, but for those that were reported before. */
  List<Row> newlyLacking(Replicas replicas, List<Row> acknowledged) {
    return replicas.lacking(acknowledged).stream().filter(row -> !lacking.contains(row)).toList();
  }

  /** What is wrong. A write that broke off promises nothing, so its rows are only counted. */
  Optional<String> check(Replicas replicas, List<Row> acknowledged) {
    Set<Row> differing = new HashSet<>(replicas.differing());
    acknowledged.forEach(differing::remove);
    strays = differing.size();
    List<Row> rows = newlyLacking(replicas, acknowledged);
    lacking.addAll(rows);
    return rows.stream()
        .findFirst()
        .map(
            first ->
                "a replica lacks %d acknowledged rows, from %s at %d on: %s"
                    .formatted(rows.size(), first.device(), first.time(), replicas));
  }

  /** The acknowledged rows that a replica has lacked at some rest. */
  long lackingRows() {
    return lacking.size();
  }

  /** The rows of unacknowledged writes in which the replicas last differed. */
  long strayRows() {
    return strays;
  }
}
