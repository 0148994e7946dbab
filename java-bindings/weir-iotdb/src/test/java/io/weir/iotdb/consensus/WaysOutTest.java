package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.losses.Loss;
import io.weir.iotdb.ops.Answer;
import io.weir.iotdb.ops.Commands;
import io.weir.iotdb.ops.Json;
import io.weir.iotdb.ops.Request;
import io.weir.iotdb.ops.SampleGroups;
import io.weir.iotdb.ops.report.Filter;
import io.weir.iotdb.ops.report.QueueReport;
import io.weir.iotdb.weave.HookFailures;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code release}, {@code discard} and {@code acknowledge} on a consensus Region. */
class WaysOutTest extends Fixture {
  @BeforeEach
  void startUnpaced() {
    start("response-target-ms=off");
  }

  private Answer ask(Request.Kind kind, String consumer) {
    Commands commands =
        new Commands(
            node.groups, SampleGroups.statusOf(node.groups, node.clock, new HookFailures()));
    Request request = new Request(kind, new Filter(TestNode.GROUP, null, null, consumer));
    return Json.read(commands.answer(Json.write(request)), Answer.class);
  }

  @Test
  void aHungConsumersRowsAndRegionGoToItsPeer() {
    List<Row> rows = queue.write("d");
    ann.poll();
    assertNothingFor(bob);
    assertEquals("{events=1, regions=1}", ask(Request.Kind.RELEASE, "ann").counts().toString());
    assertEquals(rows, bob.consume());
    assertTrue(ask(Request.Kind.RELEASE, "mistyped").refusal().contains("has no consumer"));
  }

  @Test
  void aRowThatBlocksIsDiscardedCountedAndAcknowledged() {
    queue.write("d", 1, 2 * TestNode.FRAME);
    List<Row> next = queue.write("d");
    assertEquals(Collections.emptyList(), ask(Request.Kind.DISCARD, null).parked());
    assertNothingFor(ann);
    assertEquals(1L, ask(Request.Kind.DISCARDABLE, null).parked().get(0).getRows());
    assertEquals(0, queue.progress());

    assertEquals(1, ask(Request.Kind.DISCARD, null).parked().size());
    assertEquals(1, queue.progress());
    assertEquals(next, ann.consume());
    assertEquals(
        Collections.singletonMap(TestNode.GROUP, 1L), ask(Request.Kind.ACKNOWLEDGE, null).counts());
    Loss loss = ask(Request.Kind.STATUS, null).status().losses().get(0);
    assertEquals(
        Arrays.asList("discarded", 1L, 0L),
        Arrays.asList(loss.cause(), loss.entries(), loss.unacknowledged()));
  }

  @Test
  void aDiscardWhoseCommitTheHostRefusesIsCommittedLater() {
    queue.write("d", 1, 2 * TestNode.FRAME);
    ann.poll();
    queue.refusesCommits = true;
    ask(Request.Kind.DISCARD, null);
    assertEquals(0, queue.progress());
    queue.refusesCommits = false;
    node.pass(1000);
    assertAllCommitted();
  }

  @Test
  void aRowThatFailsWhileOthersAreCommittedStallsItsRegionAndIsNamed() {
    Row bad = queue.write("d").get(0);
    ann.push(bad::equals);
    for (int round = 0; round < 5; round++) {
      node.pass(25_000);
      assertEquals(queue.write("e"), ann.push(bad::equals));
    }
    QueueReport region = ask(Request.Kind.STATUS, null).status().queues().get(0);
    assertEquals("stalled", region.getStatus());
    assertEquals(node.topic("t").failingEvents("r1"), Arrays.asList(region.getFailingEvent()));
  }
}
