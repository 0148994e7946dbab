package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

/** Nacks with a delay, rejects, and parked events in bulk. */
class FailuresTest extends BrokerFixture {
  @Test
  void aNackNamesItsDelay() {
    offer("r", 10);
    long token = poll("c", 100).token(0);
    assertThrows(InvalidArgumentException.class, () -> broker.nackWithDelay(token, -1));
    assertTrue(broker.nackWithDelay(token, 5_000));
    now += 4_999;
    assertEquals(sizes(), poll("c", 100).events());
    now += 1;
    assertEquals(sizes(10), poll("c", 100).events());
  }

  @Test
  void rejectedEventsAreRetriedAndDiscardedInBulk() {
    offer("r", 10, 20);
    rejectBoth();
    assertEquals(2, broker.retryAll(BUILT_IN, "r"));
    rejectBoth();
    assertEquals(2, broker.discardAll(BUILT_IN, "r"));
    assertEquals(2, notices(Notice.Kind.DISCARDED).size());
  }

  private void rejectBoth() {
    Response<Long> response = poll("c", 100);
    assertTrue(broker.reject(response.token(0)) && broker.reject(response.token(1)));
  }
}
