package io.weir.iotdb.consensus;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** An error that a queue gives once, in place of an event, reaches its consumer alone. */
class ErrorsTest {
  private static final String ERROR = "a WAL file is unreadable";

  private final TestNode node = new TestNode(1, "");
  private final MemoryQueue broken = node.bind("t", "r1");
  private final MemoryQueue healthy = node.bind("t", "r2");

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void itIsTheAnswerToAPollThatHasNothingElse() {
    broken.error = ERROR;
    assertEquals(singletonList(ERROR), node.poll("a"));
    assertEquals(emptyList(), node.poll("a"));
  }

  @Test
  void itFollowsAResponseAndGoesBeforeTheNext() {
    broken.error = ERROR;
    Object first = healthy.add(1);
    assertEquals(singletonList(first), node.poll("a"));
    Object second = healthy.add(1);
    assertEquals(singletonList(ERROR), node.poll("a"));
    assertEquals(singletonList(second), node.poll("a"));
  }

  @Test
  void itReachesNoOtherConsumer() {
    broken.error = ERROR;
    healthy.add(1);
    node.poll("a");
    assertEquals(emptyList(), node.poll("b"));
    assertEquals(singletonList(ERROR), node.poll("a"));
  }

  @Test
  void aRegionThatWeirRefusesIsTriedAgainAndStopsNoOther() {
    String tooLong = String.join("", Collections.nCopies(1025, "r"));
    node.bind("t", tooLong);
    assertEquals(singletonList(healthy.add(1)), node.poll("a"));
    node.group().refresh();
    assertTrue(node.group().refusal().isPresent());
    node.remove(tooLong);
    node.group().refresh();
    assertFalse(node.group().refusal().isPresent());
  }
}
