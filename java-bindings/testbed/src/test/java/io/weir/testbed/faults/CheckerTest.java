package io.weir.testbed.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.testbed.client.Row;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CheckerTest {
  private static final String DEVICE = "d";

  private final History history = new History();
  private final Checker checker = new Checker(history);
  private long clock;

  @Test
  void allRowsInOrderPassAndRepeatsAreOnlyCounted() {
    history.ordered(rows(1, 2, 3), "a");
    deliver(1, 2, 1, 2, 3);

    assertEquals(List.of(), check(3, 0, true));
    assertEquals(2, history.repeats());
  }

  @Test
  void aStoredRowThatNeverCameFails() {
    deliver(1, 3);

    assertEquals(
        List.of("d: 1 stored rows never came, at times 2 to 2, and 0 are counted as lost"),
        check(3, 0, false));
  }

  @Test
  void aRowThatCameChangedFails() {
    history.receive(0, new Row(DEVICE, 1, 99));

    assertEquals(1, check(1, 0, false).size());
  }

  @Test
  void aStatusOfOkWithStuckRowsFailsToo() {
    assertTrue(check(1, 0, true).contains("d: status was OK while rows were stuck"));
  }

  @Test
  void repeatsWithoutEndFail() {
    deliver(1);

    assertEquals(
        List.of("d: committed rows come again without end"),
        checker.check(new Checker.Rest(DEVICE, Set.copyOf(rows(1)), 0, true, true)));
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
    history.ordered(rows(1, 2, 3), "a");
    deliver(1, 3, 2);

    assertEquals(List.of("d: the row at 2 first came after that at 3"), check(3, 0, true));
  }

  @Test
  void aRowThatWasCountedAsLostMayComeLate() {
    history.ordered(rows(1, 2, 3), "a");
    deliver(1, 3);
    assertEquals(List.of(), check(3, 1, false));

    deliver(2);
    assertEquals(List.of(), check(3, 1, false));
    assertEquals(0, checker.countedRows());
  }

  @Test
  void aHoardedRowHasHadItsTurnAndIsStillOwed() {
    history.ordered(rows(1, 2), "a");
    history.hoard(clock++, rows(1).get(0));
    deliver(2);
    assertEquals(1, check(2, 0, false).size());

    deliver(1);
    assertEquals(List.of(), check(2, 0, true));
  }

  @Test
  void orderGoesByTheConsumersClockAndNotByWhoReportsFirst() {
    history.ordered(rows(1, 2), "a");
    history.receive(20, rows(2).get(0));
    history.receive(10, rows(1).get(0));

    assertEquals(List.of(), check(2, 0, true));
  }

  @Test
  void rowsOfDifferentLeadersOrOfNoneHaveNoOrder() {
    history.ordered(rows(1), "a");
    history.ordered(rows(2), "b");
    deliver(4, 3, 2, 1);

    assertEquals(List.of(), check(4, 0, true));
  }

  private void deliver(long... times) {
    rows(times).forEach(row -> history.receive(clock++, row));
  }

  private List<String> check(long storedRows, long lost, boolean statusOk) {
    Set<Row> stored = Set.copyOf(rows(LongStream.rangeClosed(1, storedRows).toArray()));
    return checker.check(new Checker.Rest(DEVICE, stored, lost, false, statusOk));
  }

  private static List<Row> rows(long... times) {
    return LongStream.of(times).mapToObj(time -> new Row(DEVICE, time, 0)).toList();
  }
}
