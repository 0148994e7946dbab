package io.weir.iotdb.backfill;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import org.junit.jupiter.api.Test;

/** The write with number 5 has failed. */
class UnusedNumbersTest {
  private static final int NODE = 1;
  private static final int PEER = 2;

  private final UnusedNumbers unused = UnusedNumbers.own(NODE, 5, 4);

  private static Progress at(long number) {
    return Progress.NONE
        .reaching(NODE, new Position(1000, number))
        .reaching(PEER, new Position(1000, number));
  }

  @Test
  void aProgressEndsBeforeIt() {
    Progress end = unused.excludedFrom(at(5));
    assertEquals(4, end.of(NODE).number);
    assertEquals(1000, end.of(NODE).timeMs);
    assertEquals(5, end.of(PEER).number);
    assertEquals(4, unused.excludedFrom(NODE, 5));
  }

  @Test
  void higherNumbersOfAnEarlierProcessStay() {
    assertEquals(9, unused.excludedFrom(at(9)).of(NODE).number);
    assertEquals(9, unused.excludedFrom(NODE, 9));
  }

  @Test
  void aNumberThatWasUsedStays() {
    UnusedNumbers none = UnusedNumbers.own(NODE, 5, 5);
    assertEquals(5, none.excludedFrom(at(5)).of(NODE).number);
    assertEquals(5, none.excludedFrom(NODE, 5));
    assertEquals(4, none.includedIn(at(4)).of(NODE).number);
  }

  @Test
  void itIsNoGapButAnEntryBeforeItIs() {
    WalContents empty = new WalContents();
    assertFalse(empty.lacksEntries(unused.includedIn(at(4)), singletonMap(NODE, 5L)));
    assertTrue(empty.lacksEntries(unused.includedIn(at(3)), singletonMap(NODE, 5L)));
  }

  private static WalFile peersFile(long version, long... numbers) {
    WalFile file = new WalFile(version, 1);
    for (long number : numbers) {
      file.add(PEER, new Position(1000, number));
    }
    return file;
  }

  @Test
  void aPeersCutWriteIsUnusedEvenWhenItsFileHasGone() {
    WalContents wal = new WalContents();
    wal.add(peersFile(0, 4, 5).endsAmid(PEER, 5));
    assertEquals(4, unused.andCutIn(wal).excludedFrom(at(5)).of(PEER).number);

    wal.remove(0);
    UnusedNumbers both = unused.andCutIn(wal.copy());
    assertEquals(4, both.excludedFrom(PEER, 5));
    assertEquals(4, both.excludedFrom(NODE, 5));
    assertFalse(wal.lacksEntries(both.includedIn(at(4)), emptyMap()));
    assertTrue(wal.lacksEntries(both.includedIn(at(3)), emptyMap()));
  }

  @Test
  void aPeersWriteIsWholeOnceALaterFileEndsIt() {
    WalContents wal = new WalContents();
    wal.add(peersFile(0, 4, 5).endsAmid(PEER, 5));
    wal.add(peersFile(1, 5));
    assertEquals(5, unused.andCutIn(wal).excludedFrom(PEER, 5));
    wal.remove(0);
    wal.remove(1);
    assertEquals(5, unused.andCutIn(wal).excludedFrom(PEER, 5));
  }
}
