package io.weir.iotdb.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.iotdb.ops.SampleGroups;
import io.weir.iotdb.weave.PartReport;
import io.weir.iotdb.weave.PartReport.State;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code status --check} makes of a part that is not on. */
class MissedPartsTest {
  private static PartReport part(String name, State state) {
    return new PartReport(name, state, "why", Collections.emptyList());
  }

  private static Verdict verdict(PartReport part) {
    return new Verdict(new SampleGroups().status(part).readNode(), Limits.DEFAULT);
  }

  @ParameterizedTest
  @CsvSource({"linger,NOT_NEEDED,0", "linger,OFF,1", "linger,UNKNOWN,1", "switch,OFF,2"})
  void aPartThatIsMissedDoesNotPass(String name, State state, int exitCode) {
    assertEquals(exitCode, verdict(part(name, state)).exitCode());
  }

  @Test
  void itIsNamedUnlessAnOptionTurnedItOff() {
    PartReport off = part("linger", State.OFF);
    assertEquals(
        "WARNING: 1 problem in 0 queues\nPart linger is off: why", verdict(off).toString());
    assertEquals(0, verdict(off.offByOption("asked")).exitCode());
  }
}
