package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Events with keys. Here an event's key is its tens. */
class KeysTest extends BrokerFixture {
  @Test
  void anAckedEventComesAgainWithItsPayloadWhichGoesOnceItIsSettled() {
    offerKeyed(11, 12, 21);
    Response<Long> first = poll("a", 100);
    broker.ack(first.token(1));
    broker.ack(first.token(2));
    broker.nack(first.token(0));
    assertEquals(OptionalLong.of(1), broker.status().get(0).failingKey());
    now += 100;
    Response<Long> again = poll("a", 100);
    assertEquals(sizes(11, 12), again.events());
    broker.ack(again.token(1));
    broker.ack(again.token(0));
    assertEquals(Collections.emptyList(), broker.seek(BUILT_IN, "r"));
  }

  @Test
  void anAckOfAWholeResponseKeepsOnlyThePayloadsThatMayComeAgain() {
    offerKeyed(11, 12, 13, 21, 22);
    Response<Long> first = poll("a", 10);
    Response<Long> rest = poll("a", 100);
    assertEquals(4, broker.ack(rest));
    assertEquals(0, broker.ack(rest));
    broker.handBack(first);
    first = poll("a", 10);
    rest = poll("a", 100);
    assertEquals(sizes(12, 13), rest.events());
    assertEquals(2, broker.ack(rest));
    assertEquals(1, broker.ack(first));
    assertEquals(Collections.emptyList(), broker.seek(BUILT_IN, "r"));
  }

  @Test
  void aDiscardTakesThePayloadsThatWereAckedBehindIt() {
    offerKeyed(11, 12, 13);
    Response<Long> response = poll("a", 100);
    assertEquals(Optional.of(12L), broker.ack(response.token(1)));
    broker.discard(BUILT_IN, "r", response.eventId(0));
    assertEquals(sizes(13), broker.seek(BUILT_IN, "r"));
  }

  @Test
  void anIdleConsumerBorrowsAKeyAndAKeyCanBeDiscarded() {
    offerKeyed(11, 12, 21);
    poll("a", 10);
    assertEquals(Reason.KEYS_HELD, poll("b", 100).reason());
    now += 200;
    assertEquals(sizes(21), poll("b", 100).events());
    List<KeyHolder> holders = broker.keyHolders(BUILT_IN, "r");
    assertEquals("b", holders.get(1).consumer());
    assertEquals(1, holders.get(1).keys());
    assertEquals(2, broker.discardKey(BUILT_IN, "r", 1));
    assertEquals(2, notices(Notice.Kind.DISCARDED).size());
    assertEquals(sizes(21), broker.seek(BUILT_IN, "r"));
  }

  @Test
  void aWithdrawnKeyGivesItsPayloadsBackInOrder() {
    offerKeyed(11, 12, 13, 21);
    Response<Long> first = poll("a", 20);
    broker.ack(first.token(1));
    assertEquals(OptionalLong.of(1), broker.firstUnsettled(BUILT_IN, "r", 1));
    assertEquals(sizes(11, 12, 13), broker.withdrawKey(BUILT_IN, "r", 1));
    assertEquals(OptionalLong.empty(), broker.firstUnsettled(BUILT_IN, "r", 1));
    assertEquals(Optional.empty(), broker.ack(first.token(0)));
    assertEquals(Collections.emptyList(), notices(Notice.Kind.DISCARDED));
    assertEquals(sizes(21), broker.seek(BUILT_IN, "r"));
  }

  @Test
  void aFailingEventCanBeSeenAndDiscarded() {
    offerKeyed(11, 12);
    broker.nack(poll("a", 10).token(0));
    assertEquals(Optional.of(11L), broker.peek(BUILT_IN, "r", 1));
    broker.discard(BUILT_IN, "r", 1);
    assertEquals(Optional.of(11L), notices(Notice.Kind.DISCARDED).get(0).event());
    assertEquals(Optional.empty(), broker.peek(BUILT_IN, "r", 1));
    assertEquals(sizes(12), poll("a", 10).events());
  }

  @Test
  void aConsumerThatIsDoneAtItsPollFreesTheKeysThatItHas() {
    broker.setDoneAtPoll("unknown", true);
    offerKeyed(11);
    poll("a", 100);
    poll("a", 100);
    offerKeyed(12);
    now += 200;
    assertEquals(sizes(), poll("b", 100).events());
    broker.setDoneAtPoll("a", true);
    assertEquals(sizes(12), poll("b", 100).events());
  }

  @Test
  void anOfferThatCannotKeepItsKeysIsRefused() {
    offer("r");
    Offer<Long> plain = Offer.of(1L, 10);
    List<Offer<Long>> mixed = Arrays.asList(plain.withKey(1), plain);
    assertThrows(InvalidArgumentException.class, () -> broker.offerAll(BUILT_IN, "r", mixed));
    assertThrows(
        InvalidArgumentException.class, () -> broker.offerFirst(BUILT_IN, "r", plain.withKey(1)));
    assertEquals(Collections.emptyList(), broker.seek(BUILT_IN, "r"));
  }

  @Test
  void theStatusNamesAKeyThatIsTooLargeAndOneThatFillsTheQueue() {
    broker.configure("queue-capacity", "4");
    offerKeyed(31, 32);
    assertEquals(Reason.BLOCKED, poll("a", Budget.of(100).withHardLimit(9)).reason());
    QueueStatus status = broker.status(BUILT_IN, "r");
    assertEquals(OptionalLong.of(3), status.blockedKey());
    assertEquals(OptionalLong.empty(), status.keyAtBound());
    offerKeyed(33, 34);
    assertEquals(OptionalLong.of(3), broker.status(BUILT_IN, "r").keyAtBound());
  }

  @Test
  void aGroupTakesAnyLongAsAKey() {
    try (Group group = Group.open(Options.builder().build())) {
      long queue = group.addQueue(group.addTopic("t", TopicMode.EXCLUSIVE), "r");
      EventBatch events = new EventBatch().add(1, 10).add(2, 10);
      assertThrows(
          InvalidArgumentException.class, () -> group.offerKeyed(queue, events, new long[1]));
      group.offerKeyed(queue, events, new long[] {0, -1});
      assertEquals(OptionalLong.of(2), group.firstUnsettled(queue, -1));
    }
  }

  private void offerKeyed(long... events) {
    offer("r");
    broker.offerAll(
        BUILT_IN,
        "r",
        sizes(events).stream()
            .map(event -> Offer.of(event, 10).withKey(event / 10))
            .collect(Collectors.toList()));
  }
}
