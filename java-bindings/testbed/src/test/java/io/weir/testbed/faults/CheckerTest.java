package io.weir.testbed.faults;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.testbed.client.Load;
import io.weir.testbed.client.Row;
import io.weir.testbed.faults.Checker.Flaw;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CheckerTest {
  private final History history = new History();
  private final Group group = group("g");
  private final Checker checker = new Checker(history, group, Ordering.KEY);
  private long clock;

  /** Devices d and e are of one topic, and x of another. Each row is an entry of its own. */
  @BeforeEach
  void writeTheDevicesInTurn() {
    for (long time = 1; time <= 4; time++) {
      for (String device : List.of("d", "e", "x")) {
        write(rows(device, time));
      }
    }
  }

  @Test
  void allRowsInOrderPassAndRepeatsAreOnlyCounted() {
    order("a", rows("d", 1, 2, 3));
    fromWal(rows("d", 1, 2, 1, 2, 3));

    assertEquals(Map.of(), checker.check(rows("d", 1, 2, 3)));
    assertEquals(2, group.deliveries().repeats());
  }

  @Test
  void aStoredRowThatNeverCameIsReportedOnceAndStaysUndelivered() {
    fromWal(rows("d", 1, 3));

    assertEquals(Map.of(Flaw.MISSING, rows("d", 2)), checker.check(rows("d", 1, 2, 3)));
    assertEquals(Map.of(), checker.check(rows("d", 1, 2, 3)));
    assertEquals(rows("d", 2), checker.undelivered(rows("d", 1, 2, 3)));
  }

  @Test
  void aStoredRowIsOwedAlthoughItsWriteFailed() {
    history.write("load", new Load.Call(rows("d", 9), false, null, false), Instant.EPOCH);

    assertEquals(Map.of(Flaw.MISSING, rows("d", 9)), checker.check(rows("d", 9)));
  }

  @Test
  void eachGroupIsOwedTheRowsOfItsTopicsAndNoOthers() {
    fromWal(rows("d", 1));

    assertEquals(Map.of(), checker.check(rows("elsewhere", 1)));
    assertEquals(
        Map.of(Flaw.MISSING, rows("d", 1)),
        new Checker(history, group("h"), Ordering.KEY).check(rows("d", 1)));
  }

  @Test
  void aRowThatCameChangedOrFromOutsideTheTopicsFails() {
    write(rows("elsewhere", 1));
    List<Row> wrong = List.of(new Row("d", 1, 99), new Row("elsewhere", 1, 0));
    fromWal(wrong);

    assertEquals(
        Map.of(Flaw.FOREIGN, wrong, Flaw.MISSING, rows("d", 1)), checker.check(rows("d", 1)));
  }

  @Test
  void aFirstDeliveryOutOfOrderFailsAlsoAcrossChecks() {
    order("a", rows("d", 1, 2, 3));
    fromWal(rows("d", 1, 3));
    assertEquals(Map.of(), checker.check(List.of()));
    fromWal(rows("d", 2, 3));

    assertEquals(Map.of(Flaw.DEVICE_ORDER, rows("d", 2)), checker.check(List.of()));
  }

  @Test
  void filesGiveOneDeviceAfterAnotherAndMayRepeatRows() {
    order("a", rows("d", 1, 2, 3, 4));
    order("a", rows("e", 1, 2, 3, 4));
    fromWal(rows("d", 1));
    fromFiles(rows("d", 1, 2, 3));
    fromFiles(rows("e", 1, 2, 3));
    fromWal(rows("d", 3, 4));
    fromWal(rows("e", 4));

    assertEquals(Map.of(), checker.check(rows("e", 1, 2, 3, 4)));
  }

  @Test
  void filesMustGiveADevicesRowsByTime() {
    order("a", rows("d", 1, 2));
    fromFiles(rows("d", 2, 1));

    assertEquals(Map.of(Flaw.DEVICE_ORDER, rows("d", 1)), checker.check(List.of()));
  }

  @Test
  void filesMustComeBeforeLaterRowsOfTheWal() {
    order("a", rows("d", 1, 2));
    fromWal(rows("d", 2));
    fromFiles(rows("d", 1));

    assertEquals(Map.of(Flaw.DEVICE_ORDER, rows("d", 1)), checker.check(List.of()));
  }

  @Test
  void aWholeRegionKeepsItsOrderAcrossTheDevicesOfATopicButNotAcrossTopics() {
    letOneDeviceOvertakeOthers();
    assertEquals(
        Map.of(Flaw.WAL_ORDER, rows("e", 1)),
        new Checker(history, group, Ordering.OWNER).check(List.of()));
  }

  @Test
  void byDefaultOneDeviceMayOvertakeAnother() {
    letOneDeviceOvertakeOthers();
    assertEquals(Map.of(), checker.check(List.of()));
  }

  @Test
  void aDeviceMustEndOnItsNewestRowAlsoAcrossChecks() {
    order("a", rows("d", 1, 2, 3));
    fromWal(rows("d", 1, 2, 3, 1, 2, 3));
    assertEquals(Map.of(), checker.check(List.of()));
    fromWal(rows("d", 1, 2));
    assertEquals(Map.of(Flaw.STALE, rows("d", 2)), checker.check(List.of()));
    assertEquals(Map.of(), checker.check(List.of()));
    assertEquals(2, checker.judgedEnds());
  }

  @Test
  void aRowThatIsNotWorkedOnWithinItsLeaseIsDeliveredAndHasNoOrder() {
    order("a", rows("d", 1, 2));
    fromWal(rows("d", 2));
    group
        .deliveries()
        .receive(new Deliveries.Receipt(clock++, "frozen", rows("d", 1).get(0), true, false));
    assertEquals(Map.of(), checker.check(rows("d", 1, 2)));
  }

  @Test
  void aDeviceThatChangesHandsTooEarlyFails() {
    order("a", rows("d", 1, 2, 3));
    receive("next", rows("d", 2), true);
    receive("last", rows("d", 1), true);
    receive("next", rows("d", 3), true);
    assertEquals(Map.of(Flaw.DEVICE_ORDER, rows("d", 1)), checker.check(List.of()));
  }

  @Test
  void onlyConsumersThatWorkOnOneTopicAtOneTimeShareIt() {
    List.of("d", "e", "x").forEach(device -> order("a", rows(device, 1, 2)));
    receive("one", rows("d", 1), true);
    receive("other", rows("x", 1), true);
    receive("other", rows("e", 1), true);
    clock += Duration.ofSeconds(1).toNanos();
    receive("other", rows("d", 2), true);
    assertEquals(Map.of(), checker.check(List.of()));
    assertEquals(1, checker.sharedRows());
  }

  @Test
  void theRowsOfOneEntryHaveNoOrder() {
    history.ordered(List.of(write(rows("d", 8, 9))), "a");
    fromWal(rows("d", 9, 8));

    assertEquals(Map.of(), checker.check(rows("d", 8, 9)));
  }

  @Test
  void rowsOfDifferentLeadersOrOfNoneHaveNoOrder() {
    order("a", rows("d", 1));
    order("b", rows("d", 2));
    fromWal(rows("d", 4, 3, 2, 1));

    assertEquals(Map.of(), checker.check(rows("d", 1, 2, 3, 4)));
  }

  @Test
  void aRowThatAReplicaLackedMayComeLateButMustCome() {
    order("a", rows("d", 1, 2, 3));
    checker.heldUp(rows("d", 1, 2));
    fromWal(rows("d", 3, 1));

    assertEquals(Map.of(Flaw.MISSING, rows("d", 2)), checker.check(rows("d", 1, 2, 3)));
  }

  @Test
  void aHoardedRowHasHadItsTurnAndIsStillOwed() {
    order("a", rows("d", 1, 2));
    group.deliveries().hoard(new Deliveries.Receipt(clock++, "c", rows("d", 1).get(0), true, true));
    fromWal(rows("d", 2));
    assertEquals(rows("d", 1), checker.owed(rows("d", 1, 2)));
    fromWal(rows("d", 1, 2));

    assertEquals(Map.of(), checker.check(rows("d", 1, 2)));
  }

  @Test
  void orderGoesByTheConsumersClockAndNotByWhoReportsFirst() {
    order("a", rows("d", 1, 2));
    clock = 20;
    fromWal(rows("d", 2));
    clock = 10;
    fromWal(rows("d", 1));

    assertEquals(Map.of(), checker.check(rows("d", 1, 2)));
  }

  private static Group group(String name) {
    return new Group(
        name, false, List.of(new Topic("t", Set.of("d", "e")), new Topic("u", Set.of("x"))), 1);
  }

  private History.Entry write(List<Row> rows) {
    return history.write("load", new Load.Call(rows, true, null, false), Instant.EPOCH);
  }

  private void order(String route, List<Row> rows) {
    history.ordered(rows.stream().map(row -> history.entryOf(row).orElseThrow()).toList(), route);
  }

  private void letOneDeviceOvertakeOthers() {
    List.of("d", "e", "x").forEach(device -> order("a", rows(device, 1, 2)));
    fromWal(rows("d", 1, 2));
    fromWal(rows("x", 1));
    fromWal(rows("e", 1));
  }

  private void fromWal(List<Row> rows) {
    receive("c", rows, true);
  }

  private void fromFiles(List<Row> rows) {
    receive("c", rows, false);
  }

  private void receive(String consumer, List<Row> rows, boolean fromWal) {
    rows.forEach(
        row ->
            group
                .deliveries()
                .receive(new Deliveries.Receipt(clock++, consumer, row, fromWal, true)));
  }

  static List<Row> rows(String device, long... times) {
    return LongStream.of(times).mapToObj(time -> new Row(device, time, 0)).toList();
  }
}
