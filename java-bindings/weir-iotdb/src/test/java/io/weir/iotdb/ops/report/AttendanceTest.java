package io.weir.iotdb.ops.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.Health;
import io.weir.iotdb.ops.SampleSubscriptions;
import org.junit.jupiter.api.Test;

class AttendanceTest {
  private final SampleSubscriptions subscriptions = new SampleSubscriptions();
  private Attendance attendance = Attendance.NONE;

  private RegionStatus at(long ms, Health health) {
    attendance = attendance.then(subscriptions.all(), ms);
    return attendance.statusOf("g", "orders", health, () -> 60_000);
  }

  @Test
  void aConsumerThatReturnsHasTheWholeStallTimeout() {
    subscriptions.attended("g", "orders");
    assertEquals(RegionStatus.STALLED, at(0, Health.STALLED));
    subscriptions.unattended("g", 0, null);
    assertEquals(RegionStatus.UNATTENDED, at(100_000, Health.STALLED));
    subscriptions.attended("g", "orders");
    assertEquals(RegionStatus.CATCHING_UP, at(101_000, Health.STALLED));
    assertEquals(RegionStatus.CATCHING_UP, at(160_000, Health.STALLED));
    assertEquals(RegionStatus.STALLED, at(160_001, Health.STALLED));
  }

  @Test
  void theLackOfAConsumerHidesNothingElse() {
    subscriptions.unattended("g", 0, null);
    assertEquals(RegionStatus.BLOCKED, at(0, Health.BLOCKED));
    assertEquals(RegionStatus.INACTIVE, at(0, Health.INACTIVE));
    assertEquals(RegionStatus.STALLED, attendance.statusOf("g", "audit", Health.STALLED, () -> 1));
  }
}
