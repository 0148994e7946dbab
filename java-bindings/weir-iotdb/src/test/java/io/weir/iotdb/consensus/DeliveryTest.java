package io.weir.iotdb.consensus;

import static io.weir.iotdb.consensus.TestNode.FRAME;
import static io.weir.iotdb.consensus.TestNode.KIB;
import static io.weir.iotdb.consensus.TestNode.TIMEOUT_MS;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Health;
import io.weir.iotdb.consensus.MemoryQueue.Event;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What consumers of one node receive, and what becomes of the events that they hold. */
class DeliveryTest {
  private TestNode node;
  private MemoryQueue queue;

  private void start(String options) {
    node = new TestNode(1, options);
    queue = node.bind("t", "r1");
  }

  @AfterEach
  void theGroupEndsWithItsLastTopic() {
    assertFalse(node.group().failed());
    node.close();
    assertFalse(node.groups.find(TestNode.GROUP).isPresent());
  }

  private void expect(String consumer, Event... events) {
    assertEquals(Arrays.asList(events), node.poll(consumer));
  }

  /** Makes "b" the owner of the first Region, while "a" keeps what it holds. */
  private void moveToB() {
    node.group().broker().evict("a");
    expect("b");
    assertEquals(Optional.of("b"), node.status("t", "r1").owner());
  }

  @Test
  void aResponseIsFilledInOrderUpToTheBudget() {
    start("response-target-ms=off");
    Event first = queue.add(400 * KIB);
    Event second = queue.add(400 * KIB);
    Event third = queue.add(400 * KIB);
    expect("a", first, second);
    expect("a", third);
    assertEquals(0, third.nacks);
  }

  @Test
  void aResponseThatIsLateHoldsOneEventOfEachRegion() {
    start("response-target-ms=off");
    Event first = queue.add(1);
    queue.add(1);
    Event other = node.bind("t", "r2").add(1);
    assertEquals(Arrays.asList(first, other), node.poll("a", FRAME, 0));
  }

  @Test
  void aSmallBacklogIsNotStarvedByALargeOne() {
    start("");
    Event first = queue.add(600 * KIB);
    for (int more = 0; more < 39; more++) {
      queue.add(600 * KIB);
    }
    Event other = node.bind("t", "r2").add(600 * KIB);
    expect("a", first);
    expect("a", other);
    assertEquals(0, other.nacks);
  }

  @Test
  void anEventOverTheBudgetButWithinTheFrameGoesAlone() {
    start("");
    Event large = queue.add(960 * KIB);
    queue.add(1);
    expect("a", large);
  }

  @Test
  void anEventOverTheFrameBlocksOnlyItsRegionUntilALargerConsumerOwnsIt() {
    start("");
    Event huge = queue.add(1300 * KIB);
    Event other = node.bind("t", "r2").add(1);
    expect("a", other);
    for (int again = 0; again < 12; again++) {
      expect("a");
    }
    assertEquals(Health.BLOCKED, node.status("t", "r1").health());
    assertEquals(0, huge.nacks);
    long frame = node.status("t", "r1").blockedSizeBytes().getAsLong();
    node.group().consumers().leave("a");
    assertTrue(node.poll("b", frame, TIMEOUT_MS).contains(huge));
  }

  @Test
  void aSeekEndsABlock() {
    start("");
    queue.add(1300 * KIB);
    expect("a");
    assertEquals(Health.BLOCKED, node.status("t", "r1").health());
    node.topic("t").sought("r1");
    assertEquals(Health.CATCHING_UP, node.status("t", "r1").health());
  }

  @Test
  void anEventThatCannotBeSerializedDoesNotFailThePoll() {
    start("response-target-ms=off");
    Event broken = queue.add(MemoryQueue.UNSERIALIZABLE);
    Event sound = queue.add(1);
    expect("a", broken, sound);
  }

  @Test
  void aConsumerThatClosesGivesUpItsEventsAtOnceAndForFree() {
    start("");
    Event event = queue.add(1);
    expect("a", event);
    node.group().consumers().leave("a");
    expect("b", event);
    assertEquals(0, event.nacks);
  }

  @Test
  void aNewOwnerWaitsForTheOldOnesCommit() {
    start("");
    Event held = queue.add(1);
    expect("a", held);
    Event next = queue.add(1);
    moveToB();
    queue.commit("a", held);
    node.topic("t").committed("r1", held.id);
    expect("b", next);
  }

  @Test
  void aNewOwnerGetsTheOldOnesEventWhenItsLeaseEnds() {
    start("");
    Event held = queue.add(1);
    expect("a", held);
    moveToB();
    held.leaseEnded = true;
    node.group().refresh();
    expect("b", held);
    assertEquals(1, held.nacks);
  }

  @Test
  void aRegionThatLosesAndRegainsItsLeadDeliversWhatWasInFlight() {
    start("");
    Event event = queue.add(1);
    expect("a", event);
    node.announce("r1", 2);
    expect("a");
    assertEquals(Health.INACTIVE, node.status("t", "r1").health());
    node.announce("r1", 1);
    expect("a", event);
    assertEquals(0, event.nacks);
  }

  @Test
  void aFailingEventIsKeptAndShown() {
    start("");
    Event poison = queue.add(1);
    for (int attempt = 0; attempt < 15; attempt++) {
      expect("a", poison);
      queue.nack("a", poison);
    }
    expect("a", poison);
    assertEquals(OptionalLong.of(poison.id), node.status("t", "r1").failingEventId());
    assertEquals(15, node.status("t", "r1").failingAttempts());
  }

  @Test
  void aDiscardedEventIsCommittedAndCounted() {
    start("discard-after=2");
    Event poison = queue.add(1);
    for (int attempt = 0; attempt < 2; attempt++) {
      expect("a", poison);
      queue.nack("a", poison);
    }
    expect("a", queue.add(1));
    assertEquals(Arrays.asList(poison), queue.committed);
    assertEquals(1, node.group().broker().counters().discarded());
  }

  @Test
  void aDiscardThatTheHostRefusesIsMadeUpForWhenTheLeaseEnds() {
    start("discard-after=1");
    Event poison = queue.add(1);
    expect("a", poison);
    queue.nack("a", poison);
    queue.refusesCommits = true;
    expect("a");
    assertEquals(1, queue.inFlight());
    queue.refusesCommits = false;
    poison.leaseEnded = true;
    node.group().refresh();
    expect("a");
    assertEquals(Arrays.asList(poison), queue.committed);
  }

  @Test
  void aRemovedRegionLeavesTheOthersAndLateCallsAboutItAreHarmless() {
    start("");
    Event other = node.bind("t", "r2").add(1);
    queue.add(1);
    node.remove("r1");
    node.topic("t").committed("r1", 1);
    node.topic("t").roleChanged("r1");
    assertFalse(node.topic("t").status("r1").isPresent());
    expect("a", other);
  }

  @Test
  void aTopicIsServedForAsLongAsTheHostHasAQueueOfIt() {
    start("");
    node.subscribe("without Regions");
    node.topics.unsubscribed(TestNode.GROUP, "t");
    node.topics.unsubscribed(TestNode.GROUP, "without Regions");
    assertFalse(node.group().broker().hasTopic("without Regions"));
    expect("a", queue.add(1));
  }

  @Test
  void aDeathUsesAnAttemptAndACutDoesNot() {
    start("");
    Event event = queue.add(1);
    expect("a", event);
    node.group().consumers().lose("a", false);
    expect("b", event);
    assertEquals(0, event.nacks);
    node.group().consumers().lose("b", true);
    expect("c", event);
    assertEquals(1, event.nacks);
  }

  @Test
  void aNewConnectionGetsTheLostResponseFirst() {
    start("");
    Event lost = queue.add(1);
    expect("a", lost);
    queue.add(1);
    node.group().consumers().connected("a");
    assertEquals(lost, node.poll("a").get(0));
  }

  @Test
  void aHeartbeatBringsNoEvictedConsumerBack() {
    start("");
    expect("a", queue.add(1));
    moveToB();
    node.group().consumers().beat("a");
    assertFalse(
        node.group().broker().consumers().stream()
            .anyMatch(one -> one.name().equals("a") && one.live()));
  }

  @Test
  void maxInFlightCountsEventsAndLagTheirEntries() {
    start("max-in-flight@t=2,response-target-ms=off");
    queue.entriesInEvent = 64;
    expect("a", queue.add(1));
    Event second = queue.add(1);
    queue.add(1);
    expect("a", second);
    expect("a");
    assertEquals(2, node.status("t", "r1").inFlight());
    assertEquals(3 * 64, node.status("t", "r1").lag().getAsLong());
  }

  /** The consumer takes 100 ms over one event, and then gets what the target allows. */
  @ParameterizedTest
  @CsvSource({"600000,8", "2000,2", "0,8"})
  void theResponseTargetFollowsTheTopicsOwnLease(long leaseMs, int events) {
    start("");
    queue.leaseMs = leaseMs;
    expect("a", queue.add(1));
    for (int event = 0; event < 10; event++) {
      queue.add(1);
    }
    node.clock.advanceMs(100);
    assertEquals(events, node.poll("a").size());
  }

  @Test
  void aHeartbeatKeepsTheRegionOfAConsumerThatIsWorking() {
    start("");
    expect("a", queue.add(1));
    for (int beat = 0; beat < 5; beat++) {
      node.clock.advanceMs(30_000);
      node.group().consumers().beat("a");
    }
    assertEquals(Optional.of("a"), node.status("t", "r1").owner());
  }
}
