package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.support.FakeClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a Region's writes are so few that its batches need not linger. */
class LingerTest {
  private static final int LINGER_MS = 50;

  private final FakeClock clock = new FakeClock();
  private final Linger.WriteRate rate = new Linger.WriteRate(clock);
  private long index;

  private boolean isLow(long afterMs, long writes) {
    clock.advanceMs(afterMs);
    index += writes;
    return rate.isLow(index, LINGER_MS);
  }

  @ParameterizedTest
  @CsvSource({"49,1,false", "50,8,true", "50,9,false", "500,80,true", "500,81,false"})
  void eightWritesInEachWholeLingerTimeAreFew(long ms, long writes, boolean low) {
    assertEquals(low, isLow(ms, writes));
  }

  @Test
  void aBurstLingersAtOnceAndUntilAQuietLingerTimeHasPassed() {
    assertTrue(isLow(50, 1));
    assertTrue(isLow(1, 8));
    assertFalse(isLow(1, 1));
    assertFalse(isLow(48, 0));
    assertTrue(isLow(50, 1));
  }
}
