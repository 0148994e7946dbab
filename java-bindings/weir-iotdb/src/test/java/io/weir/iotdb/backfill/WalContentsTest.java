package io.weir.iotdb.backfill;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Entry n of each node is written at time 1000 + n. */
class WalContentsTest {
  private static final int NODE = 1;
  private static final int OTHER = 2;
  private static final int STAND_IN = 1 << 16;

  private final WalContents wal = new WalContents();

  private static Position entry(long number) {
    return new Position(1000 + number, number);
  }

  private static Progress upTo(long number) {
    return Progress.NONE.reaching(NODE, entry(number));
  }

  private void add(long version, long... numbers) {
    WalFile file = new WalFile(version, 1);
    for (long number : numbers) {
      file.add(NODE, entry(number));
    }
    wal.add(file);
  }

  private boolean lacks(long committed, long stored) {
    return wal.lacksEntries(upTo(committed), singletonMap(NODE, stored));
  }

  @Test
  void aWalThatBeginsAfterTheProgressLacksEntries() {
    add(7, 11, 12);
    assertTrue(lacks(9, 12));
    assertFalse(lacks(10, 12));
  }

  @Test
  void aMigratedReplicaLacksWhatOnlyItsFilesHave() {
    add(0);
    assertTrue(lacks(10, 11));
    assertFalse(lacks(10, 10));
    assertTrue(wal.lacksEntries(upTo(10), singletonMap(OTHER, 1L)));
  }

  @Test
  void numbersThatNoEntryGotAreNoGap() {
    add(3, 1, 5);
    add(4, 9);
    assertFalse(lacks(1, 9));
  }

  @Test
  void aMissingFileMattersOnlyIfItHadOwedEntries() {
    add(1, 1, 2);
    add(3, 5, 6);
    assertTrue(lacks(3, 6));
    assertFalse(lacks(4, 6));
    add(5, 7);
    assertFalse(lacks(4, 7));
  }

  @Test
  void aFileThatHasGoneIsMissedThoughNoStampNamesItsEntries() {
    add(1, 1, 2);
    add(2);
    wal.remove(1);
    assertTrue(wal.lacksEntries(upTo(1), emptyMap()));
    assertTrue(wal.hasDroppedPast(upTo(1)));
    assertFalse(wal.hasDroppedPast(upTo(2)));
    assertFalse(wal.hasDroppedUnread());
    wal.remove(9);
    assertTrue(wal.hasDroppedUnread());
  }

  @Test
  void entriesOfAnUnknownNodeMayBeTheOnesThatFollow() {
    add(1, 1, 2);
    assertTrue(lacks(2, 4));
    wal.add(new WalFile(2, 1).addNameless(-1, -1, STAND_IN, new Position(5000, 0)));
    assertFalse(lacks(2, 4));
    add(4);
    assertTrue(lacks(2, 4));
  }

  @Test
  void aCrashedFileIsNeededUntilItsStandInHasCommittedIt() {
    add(1, 1);
    wal.add(new WalFile(2, 1).addNameless(NODE, 3, STAND_IN, new Position(5000, 3)));
    Progress standIn = Progress.NONE.reaching(STAND_IN, new Position(5000, 3));
    assertEquals(1, wal.firstNeededBy(standIn));
    assertEquals(emptyMap(), wal.lastNamelessCoveredBy(standIn));
    assertEquals(2, wal.firstNeededBy(upTo(9)));
    assertEquals(Long.MAX_VALUE, wal.firstNeededBy(upTo(1).reaching(standIn)));
    assertEquals(singletonMap(NODE, 3L), wal.lastNamelessCoveredBy(upTo(1).reaching(standIn)));
  }

  @Test
  void anEntryThatWasOvertakenIsFoundInItsHole() {
    add(1, 1, 2, 5);
    assertFalse(wal.hasNamedBetween(NODE, 2, 5));
    assertEquals(2, wal.beforeOpenHole(NODE, 1, number -> false).get().number);
    assertFalse(wal.beforeOpenHole(NODE, 1, number -> number <= 4).isPresent());
    assertFalse(wal.beforeOpenHole(NODE, 5, number -> false).isPresent());
    add(2, 4, 6, 3);
    assertTrue(wal.hasNamedBetween(NODE, 2, 5));
    assertFalse(wal.beforeOpenHole(NODE, 1, number -> false).isPresent());
  }

  @Test
  void aSeekToTheBeginningAsksForTheWalAndKeepsTheMarks() {
    add(7, 11, 12);
    Progress present = upTo(12).reaching(Marks.HISTORY, new Position(77, 0));
    Progress target = wal.completed(Progress.NONE, present);
    assertEquals(10, target.of(NODE).number);
    assertEquals(7, wal.firstNeededBy(target));
    assertFalse(wal.lacksEntries(target, singletonMap(NODE, 12L)));
    assertEquals(77, target.of(Marks.HISTORY).timeMs);
  }

  @Test
  void aSeekToTheBeginningSkipsNoGap() {
    add(7, 11, 12);
    assertEquals(4, wal.completed(Progress.NONE, upTo(4)).of(NODE).number);
    assertEquals(2, wal.completed(upTo(2), upTo(12)).of(NODE).number);
  }

  @Test
  void itFindsExactlyTheGapsThatRemovedFilesLeave() {
    Random random = new Random(1);
    for (int round = 0; round < 2_000; round++) {
      WalContents some = new WalContents();
      TreeSet<Long> absent = new TreeSet<>();
      long last = 0;
      for (int version = 0; version < 6; version++) {
        WalFile file = new WalFile(version, 1);
        boolean kept = random.nextInt(3) > 0;
        for (int left = random.nextInt(3); left > 0; left--) {
          file.add(NODE, entry(++last));
          if (!kept) {
            absent.add(last);
          }
        }
        if (kept) {
          some.add(file);
        }
      }
      long committed = random.nextInt((int) last + 1);
      assertEquals(
          absent.higher(committed) != null,
          some.lacksEntries(upTo(committed), singletonMap(NODE, last)),
          "round " + round);
    }
  }
}
