package io.weir.testbed.scenario.wal;

import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Row;
import io.weir.testbed.scenario.Bench;
import io.weir.testbed.scenario.Findings;
import java.time.Duration;
import java.util.List;

/** The end of each scenario that shows a fault of IoTDB's replication. */
final class ReplicaLoss {
  private static final Duration CATCH_UP = Duration.ofSeconds(45);

  private ReplicaLoss() {}

  static void count(Bench bench, String database, List<Row> acknowledged, Findings findings) {
    Replicas replicas = Replicas.settled(bench.cluster(), database, CATCH_UP);
    findings.expect(
        "each row is in some replica", replicas.stored().containsAll(acknowledged), true);
    findings.note("rows that a replica lacks", replicas.lacking(acknowledged).size());
  }
}
