package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class WriteTimesTest {
  @Test
  void theOldestOwedEntryKeepsItsTimeThroughHoursOfLooks() {
    WriteTimes times = new WriteTimes();
    for (long second = 1; second <= 10_000; second++) {
      assertEquals(
          OptionalLong.of(1_000), times.oldestMs(10 * second, 10 * second, 1_000 * second));
    }
    long halfwayMs = times.oldestMs(100_000, 50_000, 10_001_000).getAsLong();
    assertTrue(halfwayMs >= 5_001_000 && halfwayMs < 5_200_000, Long.toString(halfwayMs));
    assertEquals(OptionalLong.empty(), times.oldestMs(100_000, 0, 10_002_000));
  }
}
