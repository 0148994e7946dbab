package io.weir;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class BuiltInQueueTest extends BrokerFixture {
  @Test
  void aHandBackCostsNoAttempt() {
    offer("r", 7);
    Response<Long> first = poll("a", 10);
    assertTrue(broker.handBack(first, 0));
    Response<Long> second = poll("a", 10);
    assertEquals(1, first.attempt(0));
    assertEquals(1, second.attempt(0));
    assertEquals(Optional.of(7L), broker.ack(second.token(0)));
    assertEquals(Optional.empty(), broker.ack(second.token(0)));
  }

  @Test
  void anAckOfTheWholeResponseLeavesOutWhatWasGivenBack() {
    List<Consumer<Response<Long>>> ways =
        Arrays.asList(
            response -> broker.handBack(response, 2),
            response -> broker.handBack(response.token(2), 9),
            response -> broker.nack(response.token(2)));
    for (Consumer<Response<Long>> giveBack : ways) {
      for (long delay : new long[] {0, 600_000}) {
        reopen(Options.builder());
        offer("r", 5, 6, 7, 8);
        Response<Long> response = poll("a", 100);
        now += delay;
        giveBack.accept(response);
        assertEquals(3, broker.ack(response));
        assertEquals(Optional.empty(), broker.ack(response.token(2)));
        now += 100;
        assertEquals(sizes(7), poll("a", 100).events());
      }
    }
  }

  @Test
  void aResponseThatWentBackWholeIsNotAcked() {
    offer("r", 7, 8);
    Response<Long> unsent = poll("a", 100);
    broker.handBack(unsent);
    assertEquals(0, broker.ack(unsent));
    Response<Long> left = poll("a", 100);
    broker.leave("a");
    assertEquals(0, broker.ack(left));
    assertEquals(sizes(7, 8), poll("b", 100).events());
  }

  @Test
  void aLateAckCountsUntilTheEventIsDeliveredAgain() {
    offer("r", 7, 8);
    Response<Long> old = poll("old", 20);
    now += 600_000;
    assertEquals(Optional.of(7L), broker.ack(old.token(0)));
    Response<Long> fresh = poll("new", 20);
    assertEquals(2, fresh.attempt(0));
    assertEquals(Optional.empty(), broker.ack(old.token(1)));
    assertEquals(Optional.of(8L), broker.ack(fresh.token(0)));
  }

  @Test
  void renewalAndBackoffKeepTheirTimes() {
    reopen(Options.builder().lease(Duration.ofSeconds(30)).backoff(Duration.ofSeconds(2)));
    offer("r", 7);
    long token = poll("a", 10).token(0);
    now += 20_000;
    assertTrue(broker.renew(token));
    now += 20_000;
    assertEquals(Reason.IN_FLIGHT, poll("a", 10).reason());
    assertTrue(broker.nack(token));
    assertFalse(broker.nack(token));
    assertEquals(Reason.BACKING_OFF, poll("a", 10).reason());
    now += 2_000;
    assertEquals(2, poll("a", 10).attempt(0));
  }

  @Test
  void aParkedEventIsRetriedOrDiscardedWithItsPayload() {
    reopen(Options.builder().maxAttempts(1));
    offer("r", 7, 8);
    broker.nack(poll("a", 7).token(0));
    broker.ack(poll("a", 100).token(0));
    assertEquals(Optional.of(7L), notices(Notice.Kind.PARKED).get(0).event());
    assertEquals(OptionalLong.empty(), broker.frontier(BUILT_IN, "r"));

    Parked<Long> parked = broker.parked(BUILT_IN, "r").get(0);
    assertEquals(Optional.of(7L), parked.event());
    broker.retry(BUILT_IN, "r", parked.eventId());
    broker.nack(poll("a", 100).token(0));
    broker.discard(BUILT_IN, "r", parked.eventId());
    assertEquals(Optional.of(7L), notices(Notice.Kind.DISCARDED).get(0).event());
    assertEquals(OptionalLong.of(2), broker.frontier(BUILT_IN, "r"));
    QueueStatus status = broker.status(BUILT_IN, "r");
    assertEquals(
        sizes(2, 1, 1, 0),
        sizes(status.offered(), status.acked(), status.discarded(), status.parked()));
  }

  @Test
  void aDiscardedEventIsReportedAndNotAlsoReturnedAsUnsettled() {
    List<Supplier<List<Long>>> waysToEmpty =
        Arrays.asList(
            () -> broker.seek(BUILT_IN, "r"),
            () -> broker.setActive(BUILT_IN, "r", false),
            () -> broker.removeQueue(BUILT_IN, "r"),
            () -> broker.removeTopic(BUILT_IN));
    for (Supplier<List<Long>> empty : waysToEmpty) {
      reopen(Options.builder().maxAttempts(1).discardExhausted(true));
      notices.clear();
      offer("r", 7);
      poll("a", 100);
      now += Duration.ofHours(1).toMillis();
      offer("r", 8);
      assertEquals(sizes(8), empty.get());
      assertEquals(Optional.of(7L), notices(Notice.Kind.DISCARDED).get(0).event());
    }
  }

  @Test
  void aLargerPageBlocksAndASuccessorGoesFirst() {
    offer("r", 5, 6);
    long token = poll("a", Budget.of(5).withHardLimit(10)).token(0);
    assertTrue(broker.handBack(token, 11));
    assertEquals(Optional.of(5L), notices(Notice.Kind.BLOCKED).get(0).event());
    broker.offerFirst(BUILT_IN, "r", 4L, 4, 0);
    assertEquals(sizes(4, 5, 6), poll("a", 100).events());
  }

  @Test
  void aSeekAFullQueueAndARemovalForgetNoPayload() {
    reopen(Options.builder().queueCapacity(2));
    offer("r", 1, 2);
    assertThrows(QueueFullException.class, () -> offer("r", 3));
    long token = poll("a", 1).token(0);
    assertEquals(sizes(1, 2), broker.seek(BUILT_IN, "r"));
    assertEquals(Optional.empty(), broker.ack(token));
    offer("r", 4);
    assertEquals(sizes(4), broker.setActive(BUILT_IN, "r", false));
    offer("s", 5);
    assertEquals(sizes(5), broker.removeTopic(BUILT_IN));
  }

  @Test
  void aListenerThatThrowsFailsNoCall() {
    Options options = Options.builder().reportMoves(true).build();
    Listener<Long> broken =
        notice -> {
          throw new IllegalStateException("a listener that fails on purpose");
        };
    try (Broker<Long> other = Broker.<Long>builder().options(options).listener(broken).build()) {
      other.addTopic("t", TopicMode.EXCLUSIVE, Storage.BUILT_IN);
      other.addQueue("t", "r");
      other.offer("t", "r", 1L, 1, 1);
      assertEquals(sizes(1), other.poll("a", setOf("t"), Budget.of(1)).events());
    }
  }

  @Test
  void batchesCrossWholeAndStaleTokensAreMarked() {
    try (Group group = Group.open(Options.defaults())) {
      long topic = group.addTopic("t", TopicMode.SHARED);
      long queue = group.addQueue(topic, "r");
      group.offer(queue, new EventBatch().add(-5, 10).add(6, 20).add(7, 30));
      DeliveryBatch batch = new DeliveryBatch(2);
      assertEquals(
          2, group.poll(group.addConsumer("a"), group.topicSet(topic), Budget.of(100), batch));
      assertEquals(
          sizes(queue, -5, 20, 30),
          sizes(batch.queue(0), batch.eventId(0), batch.sizeBytes(1), batch.bytes()));
      assertEquals(Reason.COUNT_LIMIT, batch.reason());

      long[] tokens = {batch.token(0), 12345, batch.token(1)};
      assertEquals(2, group.ack(tokens, 3));
      assertArrayEquals(new long[] {batch.token(0), 0, batch.token(1)}, tokens);
      assertEquals(OptionalLong.of(6), group.frontier(queue));
    }
  }
}
