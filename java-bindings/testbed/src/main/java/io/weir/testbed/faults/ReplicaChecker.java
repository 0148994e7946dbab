package io.weir.testbed.faults;

import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Row;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares the replicas of one Region with each other, and with what IoTDB has acknowledged. */
final class ReplicaChecker {
  private final Set<Row> lacking = new HashSet<>();
  private Set<Row> strays = Set.of();

  /** Those of the rows that a replica lacks, but for those that were reported before. */
  List<Row> newlyLacking(Replicas replicas, List<Row> due) {
    return replicas.lacking(due).stream().filter(row -> !lacking.contains(row)).toList();
  }

  /** The same, and from now on they count as reported. */
  List<Row> check(Replicas replicas, List<Row> due) {
    List<Row> rows = newlyLacking(replicas, due);
    lacking.addAll(rows);
    return rows;
  }

  /** A write that broke off promises nothing, so its rows are only noted. */
  void noteStrays(Replicas replicas, List<Row> unacknowledged) {
    strays =
        unacknowledged.stream().filter(replicas.differing()::contains).collect(Collectors.toSet());
  }

  /** The acknowledged rows that a replica has lacked at some rest. */
  long lackingRows() {
    return lacking.size();
  }

  /** The rows of unacknowledged writes in which the replicas last differed. */
  Set<Row> strays() {
    return strays;
  }
}
