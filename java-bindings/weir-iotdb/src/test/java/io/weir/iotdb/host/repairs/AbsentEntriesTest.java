package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.weir.iotdb.support.FakeClock;
import org.junit.jupiter.api.Test;

/** When a leader gives up on an entry that its replica has applied and its WAL does not show. */
class AbsentEntriesTest {
  private final FakeClock clock = new FakeClock();
  private final AbsentEntries repair = new AbsentEntries(clock);
  private final Replay replay = new Replay();
  private long applied = 9;
  private int syncs;

  private static final class Replay implements AbsentEntries.ReplayView {
    boolean atEnd;
    long lastRead = 7;
    AbsentEntries.Awaited awaited;

    @Override
    public boolean weirAtEnd() {
      return atEnd;
    }

    @Override
    public void weirAtEnd(boolean now) {
      atEnd = now;
    }

    @Override
    public long weirLastRead() {
      return lastRead;
    }

    @Override
    public void weirLastRead(long entry) {
      lastRead = entry;
    }

    @Override
    public AbsentEntries.Awaited weirAwaited() {
      return awaited;
    }

    @Override
    public void weirAwaited(AbsentEntries.Awaited entry) {
      awaited = entry;
    }
  }

  private void read(long afterMs, boolean toTheEnd) {
    clock.advanceMs(afterMs);
    replay.atEnd = toTheEnd;
    repair.lookForAbsent(replay, () -> applied, () -> syncs++);
  }

  @Test
  void anEntryCountsAsReadOnlyAtAnEndThatIsReachedAfterASync() {
    read(0, true);
    read(1999, true);
    assertEquals(0, syncs);
    read(1, true);
    assertEquals(1, syncs);
    assertFalse(replay.atEnd);
    read(60_000, false);
    assertEquals(7, replay.lastRead);
    read(0, true);
    assertEquals(9, replay.lastRead);
  }

  @Test
  void whatIsAppliedAfterTheWaitBeganIsNotGivenUpWithIt() {
    read(0, true);
    applied = 12;
    read(2000, true);
    read(0, true);
    assertEquals(9, replay.lastRead);
  }

  @Test
  void anEntryThatComesEndsTheWaitAndTheNextGetsItsOwn() {
    read(0, true);
    replay.lastRead = 9;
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
