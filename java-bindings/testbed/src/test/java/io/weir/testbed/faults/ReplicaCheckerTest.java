package io.weir.testbed.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Row;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReplicaCheckerTest {
  private final ReplicaChecker checker = new ReplicaChecker();

  @Test
  void equalReplicasPassWhateverAnotherRegionHolds() {
    Replicas replicas =
        new Replicas(List.of(replica("1", 1), replica("1", 1), replica("2", 2), replica("2", 2)));
    assertEquals(List.of(), checker.check(replicas, rows(1, 2)));
  }

  @Test
  void anAcknowledgedRowThatOneReplicaLacksIsReportedOnce() {
    Replicas replicas = new Replicas(List.of(replica("1", 1, 2), replica("1", 1, 3)));
    assertEquals(rows(2, 3), checker.check(replicas, rows(1, 2, 3)));
    assertEquals(List.of(), checker.check(replicas, rows(1, 2, 3)));
    assertEquals(2, checker.lackingRows());
  }

  @Test
  void anAcknowledgedRowThatAllLackFails() {
    Replicas replicas = new Replicas(List.of(replica("1", 1), replica("1", 1)));
    assertEquals(rows(2), checker.check(replicas, rows(1, 2)));
  }

  @Test
  void aRowThatWasNotAcknowledgedIsOnlyNoted() {
    Replicas replicas = new Replicas(List.of(replica("1", 1, 2), replica("1", 1)));
    assertEquals(List.of(), checker.check(replicas, rows(1)));
    checker.noteStrays(replicas, rows(2, 3));
    assertEquals(Set.copyOf(rows(2)), checker.strays());
  }

  private static Replicas.Replica replica(String region, long... times) {
    return new Replicas.Replica(region, null, Set.copyOf(rows(times)));
  }

  private static List<Row> rows(long... times) {
    return CheckerTest.rows("d", times);
  }
}
