package io.weir.testbed.client;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class JournalTest {
  private final Journal journal = new Journal();

  @Test
  void devicesHaveNoOrderAmongThemAndConsumersMayTakeTurns() {
    done("x", rows("d", 1, 2));
    done("y", rows("e", 1, 2, 3));
    done("y", rows("d", 3));
    assertFaults(0, 0, 0);
    assertEquals(Map.of("x", 2L, "y", 4L), journal.shares());
  }

  @Test
  void aRowThatIsOvertakenOnAnotherConsumerIsOutOfOrder() {
    done("x", rows("d", 2));
    done("y", rows("d", 1, 3));
    assertFaults(1, 0, 1);
  }

  @Test
  void aRepeatThatNothingFollowsLeavesItsDeviceStale() {
    done("x", rows("d", 1, 2, 3, 1));
    assertFaults(0, 1, 0);
    done("y", rows("d", 2, 3));
    assertFaults(0, 0, 0);
  }

  @Test
  void aFailedRowHasHadItsTurnAndNeedsAPassInOrder() {
    journal.failed("x", rows("d", 1));
    done("x", rows("d", 2, 1, 3));
    assertFaults(0, 0, 1);
    done("x", rows("d", 2, 3));
    assertFaults(0, 0, 0);
  }

  @Test
  void aDeviceThatNeverCameIsStale() {
    assertFaults(0, 1, 1);
  }

  private void assertFaults(long late, long stale, long withoutPass) {
    List<Row> written = rows("d", 3, 1, 2);
    assertEquals(
        List.of(late, stale, withoutPass),
        List.of(
            journal.outOfOrder(),
            journal.staleDevices(written),
            journal.devicesWithoutPass(written)));
  }

  private void done(String consumer, List<Row> rows) {
    rows.forEach(row -> journal.done(consumer, row));
  }

  private static List<Row> rows(String device, long... times) {
    return LongStream.of(times).mapToObj(time -> new Row(device, time, 0)).toList();
  }
}
