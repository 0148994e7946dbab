package io.weir;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** What the C API can do beyond a plain poll, through {@link Broker} alone. */
class WholeBrokerTest extends BrokerFixture {
  @Test
  void regionsAndConsumersComeInBatchesWithNoMove() {
    Map<String, SizeQueue> queues = new HashMap<>();
    queues.put("x", new SizeQueue(1));
    queues.put("y", new SizeQueue(1));
    broker.bindAll(HOSTED, queues);
    broker.addQueues(BUILT_IN, asList("a", "b"));
    assertThrows(AlreadyExistsException.class, () -> broker.addQueues(BUILT_IN, asList("c", "a")));
    assertFalse(broker.hasQueue(BUILT_IN, "c"));

    broker.join(setOf(HOSTED, BUILT_IN), asList("one", "two"));
    assertEquals(asList(BUILT_IN, HOSTED), broker.topics());
    assertEquals(0, broker.counters().moves());
    assertEquals(2, broker.consumer("one").regions());
    assertEquals(1, broker.owned("two").stream().mapToLong(q -> q.lag().getAsLong()).sum());
    assertArrayEquals(
        new String[] {"x", "y"}, broker.status(HOSTED).stream().map(QueueStatus::region).toArray());
    assertThrows(NotFoundException.class, () -> broker.status("none"));
    assertThrows(NotFoundException.class, () -> broker.owned("three"));
  }

  @Test
  void aJoinIsAHeartbeat() {
    offer("r", 1);
    poll("c", 10);
    now += 60_000;
    broker.join(setOf(HOSTED, BUILT_IN), Collections.singleton("c"));
    assertEquals(OptionalLong.of(now + 60_001), broker.nextDeadlineMillis());
    now += 60_000;
    assertTrue(broker.consumer("c").live());
  }

  @Test
  void aBatchIsOfferedWholeOrNotAtAll() {
    reopen(Options.builder().queueCapacity(3).maxAttempts(1));
    offer("r");
    now = 1_000;
    Offer<Long> old = Offer.of(7L, 70).withEntries(5).withTimestamp(400);
    assertEquals(1, broker.offerAll(BUILT_IN, "r", asList(old, Offer.of(8L, 80))));
    assertThrows(QueueFullException.class, () -> broker.offerAll(BUILT_IN, "r", asList(old, old)));
    assertEquals(OptionalLong.of(6), broker.lag(BUILT_IN));
    assertEquals(OptionalLong.of(600), broker.status(BUILT_IN, "r").ageMillis());
    assertEquals(3, broker.offerFirst(BUILT_IN, "r", Offer.of(6L, 60).withTimestamp(300)));

    Response<Long> response = poll("c", 60);
    assertEquals(sizes(3, 60), sizes(response.eventId(0), response.sizeBytes(0)));
    broker.nack(response.token(0));
    assertEquals(300, broker.parked(BUILT_IN, "r").get(0).timestampMillis());
    assertEquals(sizes(7, 8, 6), broker.seek(BUILT_IN, "r"));
  }

  @Test
  void aResponseNamesTheRegionOfItsReasonAndGoesBackWhole() {
    SizeQueue queue = bind("kept", new SizeQueue(1, 2, 500));
    offer("r", 3, 4);
    Response<Long> response = poll("c", 100);
    assertEquals(Optional.of(HOSTED), response.reasonTopic());
    assertEquals(Optional.of("kept"), response.reasonRegion());
    assertEquals(sizes(2, 2), sizes(response.eventId(1), response.sizeBytes(1)));

    broker.handBack(response);
    broker.handBack(response);
    assertEquals(sizes(1, 2, 500), new ArrayList<>(queue.ready));
    assertEquals(2, broker.status(BUILT_IN, "r").ready());
    assertEquals(0, broker.counters().failures());
  }
}
