package io.weir.testbed.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.testbed.client.Replicas;
import io.weir.testbed.client.Row;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReplicaCheckerTest {
  private final ReplicaChecker checker = new ReplicaChecker();

  @Test
  void equalReplicasPassWhateverAnotherRegionHolds() {
    Replicas replicas =
        new Replicas(List.of(replica("1", 1), replica("1", 1), replica("2", 2), replica("2", 2)));
    assertEquals(Optional.empty(), checker.check(replicas, rows(1, 2)));
  }

  @Test
  void anAcknowledgedRowThatOneReplicaLacksIsReportedOnce() {
    Replicas replicas = new Replicas(List.of(replica("1", 1, 2), replica("1", 1, 3)));
    String wrong = checker.check(replicas, rows(1, 2, 3)).orElseThrow();
    assertTrue(wrong.startsWith("a replica lacks 2 acknowledged rows, from d at 2 on"), wrong);
    assertEquals(Optional.empty(), checker.check(replicas, rows(1, 2, 3)));
    assertEquals(2, checker.lackingRows());
  }

  @Test
  void anAcknowledgedRowThatAllLackFails() {
    Replicas replicas = new Replicas(List.of(replica("1", 1), replica("1", 1)));
    assertTrue(checker.check(replicas, rows(1, 2)).isPresent());
  }

  @Test
  void aRowThatWasNotAcknowledgedIsOnlyCounted() {
    Replicas replicas = new Replicas(List.of(replica("1", 1, 2), replica("1", 1)));
    assertEquals(Optional.empty(), checker.check(replicas, rows(1)));
    assertEquals(1, checker.strayRows());
  }

  private static Replicas.Replica replica(String region, long... times) {
    return new Replicas.Replica(region, null, Set.copyOf(rows(times)));
  }

  private static List<Row> rows(long... times) {
    return LongStream.of(times).mapToObj(time -> new Row("d", time, 0)).toList();
  }
}
