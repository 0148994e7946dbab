package io.weir.iotdb.backfill;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.consensus.Progress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
  private static final int NODE = 1;
  private static final int MARK = Marks.arrivals(NODE);

  private final Arrivals<String> arrivals = new Arrivals<>();
  private Progress progress = Progress.NONE;
  private long eventMs;

  private static Stamp numbered(long number) {
    return new Stamp(emptyMap(), singletonMap(NODE, number));
  }

  /** The clock stands still, so only the order of the moves can count. */
  private void move(Map<Integer, Long> marks) {
    marks.forEach(
        (mark, number) ->
            progress = progress.reaching(mark, Marks.moved(progress, mark, number, 5)));
  }

  private void load(String file, long number, long afterWrite) {
    move(arrivals.begin(file, numbered(number), progress));
    arrivals.end(file, singletonMap(NODE, afterWrite));
  }

  private void deliverNext() {
    arrivals.sent(arrivals.next().get(), ++eventMs);
    move(arrivals.delivered(arrivals.committedBefore(Long.MAX_VALUE), Stamp.NONE));
  }

  @Test
  void aLoadHoldsBackOnlyTheWritesAfterIt() {
    load("a", 1, 40);
    assertFalse(arrivals.holdsBack(NODE, 40));
    assertTrue(arrivals.holdsBack(NODE, 41));
    arrivals.sent(arrivals.next().get(), 1);
    assertFalse(arrivals.holdsBack(NODE, 41));
    arrivals.unsend();
    assertTrue(arrivals.holdsBack(NODE, 41));
  }

  @Test
  void aLoadIsNotCommittedBeforeItsEventsAndThoseBeforeThem() {
    load("a", 1, 0);
    assertTrue(arrivals.committedBefore(Long.MAX_VALUE).isEmpty());
    arrivals.sent(arrivals.next().get(), 7);
    assertTrue(arrivals.committedBefore(7).isEmpty());
    assertEquals(1, arrivals.committedBefore(8).size());
  }

  @Test
  void aLoadThatLandsOutOfTurnSetsTheMarkBack() {
    load("later", 9, 0);
    deliverNext();
    assertEquals(9, progress.of(MARK).number);
    load("earlier", 8, 0);
    assertTrue(numbered(8).isPast(progress));
    arrivals.dropCovered(progress);
    deliverNext();
    assertEquals(9, progress.of(MARK).number);
    assertTrue(arrivals.isEmpty());
  }

  @Test
  void theMarkWaitsForEachFileOfOneStatement() {
    load("first", 5, 0);
    arrivals.begin("second", numbered(5), progress);
    deliverNext();
    assertTrue(numbered(5).isPast(progress));
    assertFalse(arrivals.next().isPresent());
  }

  @Test
  void aFollowerFindsALoadAgainThatItsLeaderHasSetBack() {
    load("a", 5, 0);
    move(singletonMap(MARK, 5L));
    arrivals.dropCovered(progress);
    assertFalse(arrivals.hasUnseenPast(progress));
    move(singletonMap(MARK, 4L));
    assertTrue(arrivals.hasUnseenPast(progress));
  }

  @Test
  void tooManyLoadsMoveNoMarkUntilAWholeBackfillHasThem() {
    for (int number = 1; number <= Arrivals.MOST_LOADS + 1; number++) {
      load("file " + number, number, 0);
    }
    assertTrue(arrivals.hasLostTrack());
    deliverNext();
    assertEquals(0, progress.of(MARK).number);
    List<Arrivals.Load<String>> all = arrivals.takeStock();
    move(arrivals.delivered(all, numbered(Arrivals.MOST_LOADS + 1)));
    assertEquals(Arrivals.MOST_LOADS + 1, progress.of(MARK).number);
    assertFalse(arrivals.hasLostTrack());
  }
}
