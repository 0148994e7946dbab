package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.weir.iotdb.support.FakeClock;
import java.util.HashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When a leader gives up on an entry that its replica has applied and its WAL does not show. */
class AbsentEntriesTest {
  private final FakeClock clock = new FakeClock();
  private final AbsentEntries repair = new AbsentEntries(clock);
  private final AbsentEntries.ReplayView replay =
      FakeView.of(AbsentEntries.ReplayView.class, new HashMap<>());
  private long applied = 9;
  private int syncs;

  @BeforeEach
  void readSeven() {
    replay.weirLastRead(7);
  }

  private void read(long afterMs, boolean toTheEnd) {
    clock.advanceMs(afterMs);
    replay.weirAtEnd(toTheEnd);
    repair.lookForAbsent(replay, () -> applied, () -> syncs++);
  }

  @Test
  void anEntryCountsAsReadOnlyAtAnEndThatIsReachedAfterASync() {
    read(0, true);
    read(1999, true);
    assertEquals(0, syncs);
    read(1, true);
    assertEquals(1, syncs);
    assertFalse(replay.weirAtEnd());
    read(60_000, false);
    assertEquals(7, replay.weirLastRead());
    read(0, true);
    assertEquals(9, replay.weirLastRead());
  }

  @Test
  void whatIsAppliedAfterTheWaitBeganIsNotGivenUpWithIt() {
    read(0, true);
    applied = 12;
    read(2000, true);
    read(0, true);
    assertEquals(9, replay.weirLastRead());
  }

  @Test
  void anEntryThatComesEndsTheWaitAndTheNextGetsItsOwn() {
    read(0, true);
    replay.weirLastRead(9);
    applied = 10;
    read(1500, true);
    read(1500, true);
    assertEquals(0, syncs);
  }

  @Test
  void aReaderThatHasEverythingNeverSyncs() {
    applied = 7;
    read(0, true);
    read(60_000, true);
    assertEquals(0, syncs);
  }
}
