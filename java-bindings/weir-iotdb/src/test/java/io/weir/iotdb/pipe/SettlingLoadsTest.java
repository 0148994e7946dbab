package io.weir.iotdb.pipe;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.iotdb.support.FakeClock;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SettlingLoadsTest {
  private final FakeClock clock = new FakeClock();
  private final Set<String> underWay = new HashSet<>();
  private final SettlingLoads<Integer> loads = new SettlingLoads<>(clock, () -> underWay);

  @Test
  void eachNumberWaitsItsOwnTimeAndComesOnce() {
    loads.landed(2);
    loads.landed(1);
    clock.advanceMs(SettlingLoads.WAIT_MS - 1);
    loads.landed(3);
    assertEquals(emptyList(), loads.takeSettled());
    clock.advanceMs(1);
    assertEquals(asList(2, 1), loads.takeSettled());
    assertEquals(emptyList(), loads.takeSettled());
    clock.advanceMs(SettlingLoads.WAIT_MS);
    assertEquals(singletonList(3), loads.takeSettled());
  }

  @Test
  void itThenWaitsForTheLoadsUnderWayButNotForLaterOnes() {
    loads.landed(2);
    underWay.add("slow");
    clock.advanceMs(SettlingLoads.WAIT_MS);
    assertEquals(emptyList(), loads.takeSettled());
    underWay.add("later");
    loads.landed(4);
    clock.advanceMs(SettlingLoads.WAIT_MS);
    assertEquals(emptyList(), loads.takeSettled());
    underWay.remove("slow");
    assertEquals(singletonList(2), loads.takeSettled());
    assertEquals(emptyList(), loads.takeSettled());
  }
}
