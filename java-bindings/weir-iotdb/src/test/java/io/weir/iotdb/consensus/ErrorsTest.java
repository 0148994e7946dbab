package io.weir.iotdb.consensus;

import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What goes wrong in one Region stops no other. Its error reaches one consumer, alone and once. */
class ErrorsTest extends Fixture {
  private static final String ERROR = "a WAL file is unreadable";

  private MemoryQueue healthy;

  @BeforeEach
  void bindAnother() {
    start("");
    healthy = node.bind("t", "r2");
  }

  @Test
  void anErrorIsTheAnswerToAPollThatHasNothingElse() {
    queue.error = ERROR;
    assertEquals(singletonList(ERROR), node.poll("ann"));
    assertNothingFor(ann);
  }

  @Test
  void itFollowsAResponseAndGoesBeforeTheNext() {
    queue.error = ERROR;
    assertEquals(healthy.write("d"), ann.consume());
    List<Row> second = healthy.write("d");
    assertEquals(singletonList(ERROR), node.poll("ann"));
    assertEquals(second, ann.consume());
  }

  @Test
  void itReachesNoOtherConsumer() {
    queue.error = ERROR;
    healthy.write("d");
    ann.poll();
    assertNothingFor(bob);
    assertEquals(singletonList(ERROR), node.poll("ann"));
  }

  @Test
  void anEventThatCannotBeCutIsKeptAndShown() {
    queue.codec.broken = true;
    List<Row> waiting = queue.write("d");
    assertEquals(healthy.write("d"), ann.consume());
    assertTrue(status().fault().isPresent());

    queue.codec.broken = false;
    assertEquals(waiting, ann.consume());
    assertFalse(status().fault().isPresent());
  }

  @Test
  void aRegionThatWeirRefusesIsTriedAgain() {
    String tooLong = String.join("", Collections.nCopies(1025, "r"));
    node.bind("t", tooLong);
    assertEquals(healthy.write("d"), ann.consume());
    node.group().refresh();
    assertTrue(node.group().refusal().isPresent());
    node.remove(tooLong);
    node.group().refresh();
    assertFalse(node.group().refusal().isPresent());
  }
}
