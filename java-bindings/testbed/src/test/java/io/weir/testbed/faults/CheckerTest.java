package io.weir.testbed.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.testbed.client.Row;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CheckerTest {
  private static final String DEVICE = "d";

  private static final Topic TOPIC = new Topic("t", Set.of(DEVICE, "e"));

  private final History history = new History();
  private final Checker checker = new Checker(history);
  private long clock;

  @BeforeEach
  void writeAnEntryForEachRow() {
    rows(1, 2, 3, 4).forEach(row -> history.write(List.of(row), true));
  }

  @Test
  void allRowsInOrderPassAndRepeatsAreOnlyCounted() {
    order("a", 1, 2, 3);
    deliver(1, 2, 1, 2, 3);

    assertEquals(List.of(), check(3, 0, true));
    assertEquals(2, history.repeats());
  }

  @Test
  void aStoredRowThatNeverCameFails() {
    deliver(1, 3);

    assertEquals(
        List.of(
            "t: 1 stored rows never came, from d at 2 on; they are of 1 entries, of which 0 came"
                + " in part and 0 were not acknowledged, and 0 are counted as lost"),
        check(3, 0, false));
  }

  @Test
  void aRowThatCameChangedFails() {
    history.receive(0, new Row(DEVICE, 1, 99));

    assertEquals("t: the row of d at 1 came as nobody wrote it", check(1, 0, false).get(1));
  }

  @Test
  void aStatusOfOkWithStuckRowsFailsToo() {
    assertTrue(check(1, 0, true).contains("t: status was OK while rows were stuck"));
  }

  @Test
  void repeatsWithoutEndFail() {
    deliver(1);

    assertEquals(
        List.of("t: committed rows come again without end"),
        checker.check(new Checker.Rest(TOPIC, rows(1), 0, true, () -> true)));
  }

  @Test
  void countedRowsPassNowAndLater() {
    deliver(3);
    assertEquals(List.of(), check(3, 2, false));
    deliver(4);
    assertEquals(List.of(), check(4, 2, false));
    assertEquals(2, checker.countedRows());
  }

  @Test
  void aCountThatIsTooLowFails() {
    assertEquals(1, check(3, 2, false).size());
  }

  @Test
  void anOldCountExcusesNoLaterRow() {
    assertEquals(List.of(), check(1, 100, false));
    assertEquals(1, check(2, 100, false).size());
  }

  @Test
  void aFirstDeliveryOutOfOrderFails() {
    order("a", 1, 2, 3);
    deliver(1, 3, 2);

    assertEquals(List.of("t: the row of d at 2 first came after a later one"), check(3, 0, true));
  }

  @Test
  void aRowThatWasCountedAsLostMayComeLate() {
    order("a", 1, 2, 3);
    deliver(1, 3);
    assertEquals(List.of(), check(3, 1, false));

    deliver(2);
    assertEquals(List.of(), check(3, 1, false));
    assertEquals(0, checker.countedRows());
  }

  @Test
  void aHoardedRowHasHadItsTurnAndIsStillOwed() {
    order("a", 1, 2);
    history.hoard(clock++, rows(1).get(0));
    deliver(2);
    assertEquals(1, check(2, 0, false).size());
    assertEquals(1, checker.silentRows());
    deliver(1);
    assertEquals(0, checker.silentRows());
    assertEquals(List.of(), check(2, 0, true));
  }

  @Test
  void orderGoesByTheConsumersClockAndNotByWhoReportsFirst() {
    order("a", 1, 2);
    history.receive(20, rows(2).get(0));
    history.receive(10, rows(1).get(0));

    assertEquals(List.of(), check(2, 0, true));
  }

  @Test
  void rowsOfDifferentLeadersOrOfNoneHaveNoOrder() {
    order("a", 1);
    order("b", 2);
    deliver(4, 3, 2, 1);

    assertEquals(List.of(), check(4, 0, true));
  }

  @Test
  void oneCountCoversAllRowsOfAnEntryAndNoOther() {
    history.write(rows(1, 2, 3), true);

    assertFalse(checker.isAccountedFor(TOPIC, rows(1, 2, 3, 4), 1));
    assertEquals(List.of(), check(3, 1, false));
    assertEquals(3, checker.countedRows());
  }

  @Test
  void noCountExcusesAnEntryThatCameInPart() {
    history.write(rows(1, 2, 3), true);
    deliver(1);

    assertTrue(check(3, 100, false).get(0).contains("of which 1 came in part"));
  }

  @Test
  void orderHoldsAcrossDevicesButNotWithinAnEntry() {
    Row other = new Row("e", 1, 0);
    history.ordered(List.of(history.write(List.of(other), true)), "a");
    history.ordered(List.of(history.write(rows(1, 2), true)), "a");
    deliver(2, 1);

    assertEquals(List.of(), check(2, 0, true));
    history.receive(clock++, other);
    assertEquals(List.of("t: the row of e at 1 first came after a later one"), check(2, 0, true));
  }

  private void order(String route, long... times) {
    history.ordered(
        rows(times).stream().map(row -> history.entryOf(row).orElseThrow()).toList(), route);
  }

  private void deliver(long... times) {
    rows(times).forEach(row -> history.receive(clock++, row));
  }

  private List<String> check(long storedRows, long lost, boolean statusOk) {
    List<Row> stored = rows(LongStream.rangeClosed(1, storedRows).toArray());
    return checker.check(new Checker.Rest(TOPIC, stored, lost, false, () -> statusOk));
  }

  private static List<Row> rows(long... times) {
    return LongStream.of(times).mapToObj(time -> new Row(DEVICE, time, 0)).toList();
  }
}
