package io.weir.iotdb.consensus;

import static io.weir.iotdb.consensus.TestNode.KIB;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.Health;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What consumers of one node receive, and what becomes of the rows that they hold. */
class DeliveryTest extends Fixture {
  /** Makes Bob the owner of the first Region, while Ann keeps what she holds. */
  private void moveToBob() {
    node.group().broker().evict("ann");
    assertNothingFor(bob);
    assertEquals(Optional.of("bob"), status().owner());
  }

  @Test
  void aResponseIsFilledInOrderUpToTheBudget() {
    start("response-target-ms=off");
    List<Row> rows = all(large(queue, 400), large(queue, 400), large(queue, 400));
    assertRows(rows.subList(0, 2), ann.poll());
    assertRows(rows.subList(2, 3), ann.poll());
  }

  private static List<Row> large(MemoryQueue queue, int kib) {
    return queue.write("d", 1, kib * KIB);
  }

  @Test
  void aSmallBacklogIsNotStarvedByALargeOne() {
    start("");
    for (int write = 0; write < 40; write++) {
      large(queue, 600);
    }
    List<Row> other = large(node.bind("t", "r2"), 600);
    assertTrue(all(ann.consume(), ann.consume()).containsAll(other));
  }

  @Test
  void anIdleConsumerTakesOtherDevicesOfABusyRegion() {
    start("response-target-ms=off");
    assertNothingFor(ann);
    List<Row> first = queue.write("d");
    assertRows(first, ann.poll());
    List<Row> later = queue.write("d", "e");
    assertNothingFor(bob);
    node.pass(200);
    assertEquals(of("e", later), bob.drain());
    assertEquals(of("d", later), ann.drain());
  }

  @Test
  void anEventIsCommittedOnlyWhenAllItsRowsAre() {
    start("response-target-ms=off");
    queue.write(600 * KIB, Arrays.asList("d", "e"));
    List<Delivery> first = ann.poll();
    ann.commit(ann.poll());
    node.pass(1000);
    assertEquals(0, queue.progress());
    ann.commit(first);
    assertAllCommitted();
  }

  @Test
  void aWriteWithNoRowIsCommitted() {
    start("");
    queue.write();
    assertNothingFor(ann);
    node.pass(1000);
    assertAllCommitted();
  }

  @Test
  void onlyItsReceiverCanAnswerAMessageAndOnlyOnce() {
    start("");
    List<Row> rows = queue.write("d");
    List<Delivery> held = ann.poll();
    bob.commit(held);
    ann.nack(held);
    ann.commit(held);
    assertEquals(0, queue.progress());
    assertEquals(rows, ann.pushAWhile(row -> false));
    assertAllCommitted();
  }

  @Test
  void aConsumerThatClosesGivesUpItsRowsAtOnce() {
    start("max-attempts=1");
    List<Row> rows = queue.write("d");
    assertRows(rows, ann.poll());
    node.group().consumers().leave("ann");
    assertEquals(rows, bob.consume());
  }

  @Test
  void aNewOwnerWaitsForTheOldOnesCommit() {
    start("");
    queue.write("d");
    List<Delivery> held = ann.poll();
    List<Row> next = queue.write("d");
    moveToBob();
    ann.commit(held);
    assertEquals(next, bob.consume());
  }

  @Test
  void aNewOwnerGetsTheOldOnesRowsWhenTheirRenewedLeaseEnds() {
    start("backoff-ms=0");
    queue.leaseMs = 10_000;
    List<Row> rows = queue.write("d");
    List<Delivery> held = ann.poll();
    moveToBob();
    node.pass(9000);
    ann.answer(held, Answer.RENEW);
    node.pass(9000);
    assertNothingFor(bob);
    node.pass(2000);
    assertRows(rows, bob.poll());
    ann.commit(held);
    assertEquals(0, queue.progress());
  }

  @Test
  void aRegionThatLosesAndRegainsItsLeadDeliversWhatWasOut() {
    start("");
    List<Row> rows = queue.write("d");
    List<Delivery> before = ann.poll();
    node.announce("r1", 2);
    assertNothingIsKept();
    assertNothingFor(ann);
    assertEquals(Health.INACTIVE, status().health());
    node.announce("r1", 1);
    assertRows(rows, ann.poll());
    ann.commit(before);
    assertEquals(0, queue.progress());
  }

  @Test
  void aCommitFromBeforeASeekSettlesNothingAfterIt() {
    start("");
    List<Row> rows = queue.write("d");
    List<Delivery> before = ann.poll();
    queue.seek(0);
    List<Delivery> after = ann.poll();
    assertRows(rows, after);
    ann.commit(before);
    assertEquals(0, queue.progress());
    ann.commit(after);
    assertAllCommitted();
  }

  @Test
  void aRemovedRegionLeavesTheOthersAndLateCallsAboutItAreHarmless() {
    start("");
    queue.write("d");
    List<Delivery> held = ann.poll();
    MemoryQueue other = node.bind("t", "r2");
    node.remove("r1");
    assertNothingIsKept();
    ann.commit(held);
    queue.seek(0);
    assertFalse(node.topic("t").status("r1").isPresent());
    assertEquals(other.write("d"), ann.consume());
  }

  @Test
  void aTopicIsServedForAsLongAsTheHostHasAQueueOfIt() {
    start("");
    node.subscribe("without Regions");
    node.topics.unsubscribed(TestNode.GROUP, "t");
    node.topics.unsubscribed(TestNode.GROUP, "without Regions");
    assertFalse(node.group().broker().hasTopic("without Regions"));
    assertEquals(queue.write("d"), ann.consume());
  }

  @Test
  void aDeathUsesAnAttemptAndACutDoesNot() {
    start("max-attempts=1");
    List<Row> rows = queue.write("d");
    assertRows(rows, ann.poll());
    node.group().consumers().lose("ann", false);
    assertRows(rows, bob.poll());
    node.group().consumers().lose("bob", true);
    assertEquals(1, status().parked());
  }

  @Test
  void aNewConnectionGetsTheLostResponseFirst() {
    start("");
    List<Row> lost = queue.write("d");
    ann.poll();
    List<Row> next = queue.write("d");
    node.group().consumers().connected("ann");
    assertEquals(all(lost, next), ann.drain());
  }

  @Test
  void aHeartbeatBringsNoEvictedConsumerBack() {
    start("");
    queue.write("d");
    ann.poll();
    moveToBob();
    node.group().consumers().beat("ann");
    assertFalse(node.group().broker().consumer("ann").live());
  }

  @Test
  void aHeartbeatKeepsTheRegionOfAConsumerThatIsWorking() {
    start("");
    queue.write("d");
    ann.poll();
    for (int beat = 0; beat < 5; beat++) {
      node.clock.advanceMs(30_000);
      node.group().consumers().beat("ann");
    }
    assertEquals(Optional.of("ann"), status().owner());
  }

  @Test
  void maxInFlightCountsSlicesAndLagTheWrites() {
    start("max-in-flight@t=2,response-target-ms=off");
    queue.write("d", "e", "f");
    assertEquals(2, Client.rowsOf(pollThrice(ann)).size());
    assertEquals(2, status().inFlight());
    assertEquals(1, status().lag().getAsLong());
  }

  private static List<Delivery> pollThrice(Client client) {
    List<Delivery> messages = client.poll();
    messages.addAll(client.poll());
    messages.addAll(client.poll());
    return messages;
  }

  /** The consumer takes 100 ms over one slice, and then gets what the target allows. */
  @ParameterizedTest
  @CsvSource({"600000,8", "2000,2", "0,8"})
  void theResponseTargetFollowsTheTopicsOwnLease(long leaseMs, int slices) {
    start("");
    queue.leaseMs = leaseMs;
    assertRows(queue.write("d"), ann.poll());
    for (int device = 0; device < 10; device++) {
      queue.write("d" + device);
    }
    node.clock.advanceMs(100);
    assertEquals(slices, ann.consume().size());
  }

  @ParameterizedTest
  @ValueSource(strings = {"owner", "strict"})
  void anotherOrderingKeepsTheOrderOfTheWholeRegion(String ordering) {
    start("ordering=" + ordering);
    List<Row> rows = all(queue.write("d", "e", "d"), queue.write("e", "d"));
    List<Delivery> held = ann.poll();
    node.pass(1000);
    assertNothingFor(bob);
    ann.commit(held);
    assertEquals(rows, all(Client.rowsOf(held), ann.drain()));
  }
}
