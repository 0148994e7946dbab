package io.weir.iotdb.consensus;

import static io.weir.iotdb.consensus.TestNode.FRAME;
import static io.weir.iotdb.consensus.TestNode.KIB;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.Health;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No event is too large unless one row is. A {@link Client} checks the size of each response. */
class FramesTest extends Fixture {
  private static final int SMALL_FRAME = 64 * KIB;

  @ParameterizedTest
  @ValueSource(strings = {"key", "owner"})
  void anEventOverTheFrameIsCutToIt(String ordering) {
    start("ordering=" + ordering);
    assertEquals(queue.write("d", 400, 10 * KIB), ann.drain());
    assertAllCommitted();
  }

  @Test
  void aRowOverTheBudgetButWithinTheFrameGoesAlone() {
    start("response-target-ms=off");
    List<Row> large = queue.write("d", 1, 960 * KIB);
    queue.write("e");
    assertEquals(large, ann.consume());
  }

  @Test
  void aRowOverTheFrameBlocksOnlyItsDeviceUntilALargerConsumerComes() {
    start("");
    List<Row> blocked = all(queue.write("d", 1, 1300 * KIB), queue.write("d"));
    assertEquals(queue.write("e"), ann.pushAWhile(row -> false));
    assertEquals(Health.BLOCKED, status().health());
    assertEquals(0, queue.progress());

    Client large = new Client(node, "large", status().blockedSizeBytes().getAsLong());
    node.group().consumers().leave("ann");
    assertEquals(blocked, large.drain());
    assertAllCommitted();
  }

  @Test
  void aSeekEndsABlock() {
    start("");
    queue.write("d", 1, 2 * FRAME);
    assertNothingFor(ann);
    assertEquals(Health.BLOCKED, status().health());
    queue.seek(1);
    assertEquals(Health.CAUGHT_UP, status().health());
  }

  @ParameterizedTest
  @ValueSource(strings = {"key", "owner"})
  void aConsumerWithASmallerFrameGetsWhatWasCutBeforeItCame(String ordering) {
    start("ordering=" + ordering);
    List<Row> rows = all(queue.write("d", 50, 10 * KIB), queue.write("d"));
    ann.poll();
    node.group().consumers().leave("ann");
    assertEquals(rows, new Client(node, "small", SMALL_FRAME).drain());
    assertAllCommitted();
  }

  @Test
  void aSmallFrameIsForgottenWhenItsConsumerHasLongGone() {
    start("response-target-ms=off");
    assertNothingFor(new Client(node, "small", SMALL_FRAME));
    node.group().consumers().leave("small");
    for (int slices : new int[] {5, 5, 1}) {
      queue.write("d", 5, 40 * KIB);
      List<Delivery> response = ann.poll();
      assertEquals(slices, status().inFlight());
      ann.commit(response);
      node.pass(SmallestFrame.PERIOD_MS);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {80, 500})
  void aRowThatIsTooLargeForItKeepsNoOtherDeviceFromBeingCut(int kib) {
    start("response-target-ms=off");
    queue.write("d", 1, kib * KIB);
    List<Row> others = queue.write(10 * KIB, Collections.nCopies(30, "e"));
    ann.poll();
    node.group().consumers().leave("ann");
    assertEquals(others, new Client(node, "small", SMALL_FRAME).pushAWhile(row -> false));
  }
}
