package io.weir.iotdb.consensus;

import static java.util.Collections.emptyList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.broker.EventRows;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A listener fails whole messages, and Weir finds the row that is the cause. */
class BadRowsTest extends Fixture {
  private static final String UNPACED = "response-target-ms=off";

  private List<EventRows> failing() {
    ConsensusTopic topic = node.topic("t");
    return topic.failingEvents("r1").stream()
        .map(id -> topic.rowsOf("r1", id).get())
        .collect(Collectors.toList());
  }

  private void assertOneRowFails(String device) {
    assertEquals(1, failing().size());
    assertEquals(Optional.of(device), failing().get(0).device());
    assertEquals(OptionalLong.of(1), failing().get(0).rows());
  }

  /** What stays of those rows if each replaces its earlier delivery. */
  private static List<Row> lastOfEach(List<Row> rows) {
    LinkedHashSet<Row> last = new LinkedHashSet<>();
    for (Row row : rows) {
      last.remove(row);
      last.add(row);
    }
    return new ArrayList<>(last);
  }

  @ParameterizedTest
  @CsvSource({"1,0", "2,1", "32,0", "33,32", "2000,777"})
  void aBadRowHoldsBackOnlyItsDeviceAndADiscardTakesOnlyIt(int count, int index) {
    start(UNPACED);
    List<Row> rows = queue.write("d", count, Row.USUAL_BYTES);
    Row bad = rows.get(index);
    List<Row> others = queue.write("e", "f");
    List<Row> came = ann.pushAWhile(bad::equals);
    assertTrue(came.containsAll(all(others, rows.subList(0, index))));
    assertOneRowFails("d");

    List<Row> later = queue.write("d", "e");
    assertEquals(of("e", later), ann.pushAWhile(bad::equals));
    assertEquals(0, queue.progress());

    node.group().broker().discard("t", "r1", node.topic("t").failingEvents("r1").get(0));
    assertEquals(all(rows.subList(index + 1, count), of("d", later)), ann.pushAWhile(bad::equals));
    assertEquals(1, status().losses().entries());
    assertAllCommitted();
  }

  /** Or a second {@code discard} would take them. */
  @Test
  void theRowsBehindABadOneDoNotCountAsFailingOften() {
    start("max-in-flight=1");
    Row bad = queue.write("d", 2000, Row.USUAL_BYTES).get(0);
    ann.pushAWhile(bad::equals);
    node.group().broker().discard("t", "r1", node.topic("t").failingEvents("r1").get(0));
    node.pass(1000);
    assertEquals(1, failing().get(0).failures());
  }

  @Test
  void maxAttemptsParksOnlyThatRowAndARetryGoesOnInOrder() {
    start(UNPACED + ",max-attempts=2");
    List<Row> rows = queue.write("d", "e", "d", "e", "d");
    Row bad = rows.get(2);
    assertTrue(ann.pushAWhile(bad::equals).containsAll(of("e", rows)));
    assertEquals(1, status().parked());
    assertOneRowFails("d");
    assertNothingFor(ann);

    node.group().broker().retryAll("t", "r1");
    assertEquals(of("d", rows).subList(1, 3), ann.drain());
    assertAllCommitted();
  }

  @Test
  void discardAfterGivesUpOnlyThatRow() {
    start(UNPACED + ",discard-after=1");
    List<Row> rows = new ArrayList<>(queue.write("d", 100, Row.USUAL_BYTES));
    Row bad = rows.remove(50);
    assertEquals(rows, lastOfEach(ann.pushAWhile(bad::equals)));
    assertEquals(1, node.group().broker().counters().discarded());
    assertAllCommitted();
  }

  @Test
  void k4RowsThatWereCommittedBeforeAnEarlierOneFailedComeAgainAfterIt() {
    start(UNPACED);
    List<Row> first = queue.write("d");
    List<Delivery> failed = ann.poll();
    List<Row> second = queue.write("d");
    ann.commit(ann.poll());
    assertFalse(queue.isCommitted(second));
    ann.nack(failed);
    assertEquals(all(first, second), ann.pushAWhile(row -> false));
    assertAllCommitted();
  }

  @Test
  void aRowThatWasOnceCommittedEarlyIsListedWhenItFails() {
    start(UNPACED);
    queue.write("d");
    List<Delivery> failed = ann.poll();
    Row bad = queue.write("d").get(0);
    ann.commit(ann.poll());
    ann.nack(failed);
    ann.pushAWhile(bad::equals);
    assertOneRowFails("d");
  }

  @Test
  void aListenerThatFailsEverythingForAWhileLosesNoRow() {
    start(UNPACED);
    List<Row> rows = new ArrayList<>();
    for (int write = 0; write < 40; write++) {
      rows.addAll(queue.write("d", "e"));
    }
    assertEquals(emptyList(), ann.pushAWhile(row -> true));
    List<Row> came = ann.pushAWhile(row -> false);
    assertEquals(of("d", rows), of("d", came));
    assertEquals(of("e", rows), of("e", came));
    assertAllCommitted();
  }

  @Test
  void withoutKeysTheWholeEventFails() {
    start("ordering=owner");
    Row bad = queue.write("d", "e").get(0);
    assertEquals(emptyList(), ann.pushAWhile(bad::equals));
    assertEquals(OptionalLong.of(2), failing().get(0).rows());
  }
}
