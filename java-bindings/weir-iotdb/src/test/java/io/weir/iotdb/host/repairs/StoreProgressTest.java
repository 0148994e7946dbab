package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.host.consensus.Upkeep;
import io.weir.iotdb.support.FakeClock;
import java.util.Collections;
import org.junit.jupiter.api.Test;

/** When a Region's committed progress is written to disk. */
class StoreProgressTest {
  private final FakeClock clock = new FakeClock();
  private final StoreProgress repair = new StoreProgress(new Upkeep(), clock);

  private boolean stores(String queue, long afterMs, long committed) {
    clock.advanceMs(afterMs);
    return repair.isDue(queue, Collections.singletonMap("writer", committed));
  }

  @Test
  void aChangeIsStoredEveryTwoSecondsAndSoIsTheLastBeforeALull() {
    assertTrue(stores("a", 0, 1));
    assertFalse(stores("a", 1999, 2));
    assertTrue(stores("a", 1, 2));
    assertFalse(stores("a", 60_000, 2));
    assertTrue(stores("a", 0, 3));
  }

  @Test
  void eachQueueHasItsOwnPeriod() {
    assertTrue(stores("a", 0, 1));
    assertTrue(stores("b", 0, 1));
  }

  @Test
  void anEmptyProgressIsNeverStored() {
    assertFalse(repair.isDue("a", Collections.emptyMap()));
  }
}
