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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** {@code release}, {@code discard} and {@code acknowledge} on a consensus Region. */
class WaysOutTest {
  private final TestNode node = new TestNode(1, "response-target-ms=off");
  private final MemoryQueue queue = node.bind("t", "r");

  @AfterEach
  void close() {
    node.close();
  }

  private Answer ask(Request.Kind kind, String consumer) {
    Commands commands =
        new Commands(
            node.groups, SampleGroups.statusOf(node.groups, node.clock, new HookFailures()));
    Request request = new Request(kind, new Filter(TestNode.GROUP, null, null, consumer));
    return Json.read(commands.answer(Json.write(request)), Answer.class);
  }

  @Test
  void aHungConsumersEventsAndRegionGoToItsPeer() {
    Object event = queue.add(10);
    node.poll("hung");
    assertEquals(Collections.emptyList(), node.poll("peer"));
    assertEquals("{events=1, regions=1}", ask(Request.Kind.RELEASE, "hung").counts().toString());
    assertEquals(Collections.singletonList(event), node.poll("peer"));
    assertTrue(ask(Request.Kind.RELEASE, "mistyped").refusal().contains("has no consumer"));
  }

  @Test
  void aBlockedEventIsDiscardedCountedAndAcknowledged() {
    queue.entriesInEvent = 7;
    Object large = queue.add(2 * TestNode.FRAME);
    Object next = queue.add(10);
    assertEquals(Collections.emptyList(), ask(Request.Kind.DISCARD, null).parked());
    assertEquals(Collections.emptyList(), node.poll("c"));
    assertEquals(Collections.emptyList(), ask(Request.Kind.PARKED, null).parked());
    assertEquals(7, ask(Request.Kind.DISCARDABLE, null).parked().get(0).getEntries());
    assertEquals(Collections.emptyList(), queue.committed);

    assertEquals(1, ask(Request.Kind.DISCARD, null).parked().size());
    assertEquals(Collections.singletonList(large), queue.committed);
    assertEquals(Collections.singletonList(next), node.poll("c"));
    assertEquals(
        Collections.singletonMap(TestNode.GROUP, 1L), ask(Request.Kind.ACKNOWLEDGE, null).counts());
    Loss loss = ask(Request.Kind.STATUS, null).status().losses().get(0);
    assertEquals(
        Arrays.asList("discarded", 7L, 0L),
        Arrays.asList(loss.cause(), loss.entries(), loss.unacknowledged()));
  }

  @Test
  void aDiscardThatTheHostRefusesIsNoLoss() {
    queue.add(2 * TestNode.FRAME);
    node.poll("c");
    queue.refusesCommits = true;
    assertEquals(Collections.emptyList(), ask(Request.Kind.DISCARD, null).parked());
    assertEquals(
        Arrays.asList(0L, 1L),
        Arrays.asList(node.status("t", "r").losses().reports(), queue.ready()));
  }

  @Test
  void anEventThatFailsWhileLaterOnesAreCommittedStallsItsRegionAndIsNamed() {
    MemoryQueue.Event failing = queue.add(10);
    for (int round = 0; round < 5; round++) {
      node.clock.advanceMs(25_000);
      MemoryQueue.Event later = queue.add(10);
      assertEquals(Arrays.asList(failing, later), node.poll("c"));
      queue.nack("c", failing);
      queue.commit("c", later);
      node.topic("t").committed("r", queue.eventId(later));
    }
    QueueReport region = ask(Request.Kind.STATUS, null).status().queues().get(0);
    assertEquals("stalled", region.getStatus());
    assertEquals(queue.eventId(failing), region.getFailingEvent());
  }
}
