package io.weir.iotdb.backfill;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class DutyTest {
  private final Duty duty = new Duty();

  @Test
  void itRestsOnlyWhileWritesNeedTheMachine() {
    duty.look(false, 1, 2);
    assertEquals(0, duty.restAfter(100));
    duty.look(true, 1, 2);
    assertEquals(2_400, duty.restAfter(100));
    duty.look(true, 0.8, 2);
    assertEquals(2_400, duty.restAfter(100));
  }

  @Test
  void itTakesUpWhatIsToSpare() {
    duty.look(true, 1, 2);
    duty.look(true, 0.29, 2);
    assertEquals(100.0, (double) duty.restAfter(100), 1.0);
    duty.look(true, 0.1, 2);
    assertEquals(0, duty.restAfter(100));
  }

  @Test
  void oneThreadIsNothingToALargeMachine() {
    duty.look(true, 1, 64);
    assertEquals(0, duty.restAfter(100));
  }
}
