package io.weir.testbed.faults;

import static io.weir.testbed.faults.CheckerTest.rows;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Replicas;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DiagnosisTest {
  private final History history = new History();
  private final Timeline timeline = new Timeline();
  private final Diagnosis diagnosis =
      new Diagnosis(
          history,
          timeline,
          List.of(
              new Replicas(
                  List.of(
                      new Replicas.Replica("7", null, Set.copyOf(rows("d", 1, 2, 3))),
                      new Replicas.Replica("7", null, Set.copyOf(rows("d", 1, 2)))))));

  @Test
  void rowsAreToldByTheirFaultAndHoldersWithTheFaultsSince() {
    timeline.add("kill-all", at(1), at(2), "over");
    timeline.add("move-leader", at(10), at(20), "moved");
    write(1, 5, true);
    write(2, 6, true);
    write(3, 15, false);

    List<String> lines = diagnosis.summary(rows("d", 3, 2, 1));

    assertLinesMatch(
        List.of(
            "load .* before #2 move-leader, acknowledged, held by .*7.*7.*: 2 rows .* d at 1 .* d at 2 .*",
            "load .* during #2 move-leader, not acknowledged, held by [^,]*: 1 rows .* d at 3 .*",
            "since: #2 move-leader, .*: moved"),
        lines);
  }

  @Test
  void aRowThatNobodyWroteIsNamed() {
    assertEquals(List.of("e at 1: nobody wrote it, held by []"), diagnosis.summary(rows("e", 1)));
  }

  private void write(long time, long second, boolean acknowledged) {
    history.write("load", new Load.Call(rows("d", time), acknowledged, null, false), at(second));
  }

  private static Instant at(long second) {
    return Instant.ofEpochSecond(second);
  }
}
