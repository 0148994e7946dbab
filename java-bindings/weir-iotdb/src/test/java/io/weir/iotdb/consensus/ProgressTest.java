package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.consensus.Progress.Position;
import java.util.Collections;
import org.junit.jupiter.api.Test;

/** A seek back outlasts IoTDB's merging, which takes each writer's furthest position. */
class ProgressTest {
  private static final Progress NOTHING = new Progress(Collections.emptyMap());

  private static Progress at(int writer, long entry) {
    return NOTHING.reaching(writer, new Position(1000 + entry, entry));
  }

  private static Long entryOf(int writer, Progress progress) {
    Position position = progress.byWriter().get(writer);
    return position == null ? null : position.number;
  }

  /** What the ConfigNode makes of all that it has collected. */
  private static Progress collected(Progress... progresses) {
    Progress all = NOTHING;
    for (Progress progress : progresses) {
      for (int writer : progress.byWriter().keySet()) {
        all = all.reaching(writer, progress.byWriter().get(writer));
      }
    }
    return all;
  }

  @Test
  void withoutASeekEachWritersFurthestPositionHolds() {
    Progress resumed =
        collected(at(1, 50), at(2, 3)).resumedWith(collected(at(1, 40), at(2, 9), at(3, 7)));
    assertEquals(50, entryOf(1, resumed));
    assertEquals(9, entryOf(2, resumed));
    assertEquals(7, entryOf(3, resumed));
  }

  @Test
  void afterASeekBackTheNodesOwnPositionHolds() {
    Progress before = at(1, 1000);
    Progress after = before.soughtTo(NOTHING, true).reaching(1, new Position(1300, 300));
    assertEquals(300, entryOf(1, after.resumedWith(collected(before))));
    assertEquals(300, entryOf(1, after.resumedWith(collected(before, after))));
  }

  @Test
  void aReplicaThatMissedTheSeekOwesItsWholeWal() {
    Progress before = at(1, 1000);
    Progress after = before.soughtTo(at(1, 300), true);
    Progress resumed = before.resumedWith(collected(before, after));
    assertNull(entryOf(1, resumed));
    assertEquals(after.seeks(), resumed.seeks());
  }

  @Test
  void aSeekForwardIsNotCountedAndKeepsTheCount() {
    assertEquals(0, at(1, 5).soughtTo(at(1, 5), true).seeks());
    Progress back = at(1, 5).soughtTo(NOTHING, true);
    assertEquals(back.seeks(), back.soughtTo(at(1, 9), true).seeks());
  }

  @Test
  void aCountInAClientsOldPositionsIsIgnored() {
    Progress first = at(1, 9).soughtTo(at(1, 2), true);
    Progress second = first.reaching(1, new Position(1009, 9)).soughtTo(at(1, 5), true);
    assertTrue(second.soughtTo(first, true).seeks() > second.seeks());
  }

  @Test
  void aFollowerYieldsToItsLeaderWhicheverWasSoughtFirst() {
    Progress before = at(1, 1000);
    long leaders = before.soughtTo(NOTHING, true).seeks();
    assertTrue(before.yieldsTo(leaders));
    assertTrue(before.soughtTo(NOTHING, false).yieldsTo(leaders));

    Progress told = Progress.unknownAfter(leaders).reaching(1, new Position(1010, 10));
    assertFalse(told.yieldsTo(leaders));
    assertTrue(told.soughtTo(NOTHING, false).yieldsTo(leaders));
  }

  @Test
  void aFollowerKeepsALaterSeekAgainstALeaderThatMissedIt() {
    assertFalse(Progress.unknownAfter(4).yieldsTo(2));
  }
}
