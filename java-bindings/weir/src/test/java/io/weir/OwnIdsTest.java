package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Offers that name the host's own ids. Unless a test says otherwise, an event is its id. */
class OwnIdsTest extends BrokerFixture {
  @BeforeEach
  void addQueue() {
    broker.configure("response-target-ms", "off");
    offer("r");
  }

  @Test
  void theFrontierIsTheHostsPositionAfterASeekEitherWay() {
    for (long start : new long[] {1000, 0, 1L << 62, 1000}) {
      broker.seek(BUILT_IN, "r");
      assertEquals(OptionalLong.empty(), broker.frontier(BUILT_IN, "r"));
      assertEquals(start, offerAll(start, start + 1, start + 500, start + 501));
      Response<Long> response = poll("a", 3);
      assertEquals(sizes(start, start + 1, start + 500), response.events());
      assertEquals(start + 500, response.eventId(2));
      assertEquals(Optional.of(start), broker.ack(response.token(0)));
      assertEquals(OptionalLong.of(start), broker.frontier(BUILT_IN, "r"));
      broker.ack(response);
      assertEquals(OptionalLong.of(start + 500), broker.frontier(BUILT_IN, "r"));
    }
  }

  @Test
  void anOfferWithoutAnIdCountsOnFromTheLast() {
    assertEquals(1, broker.offer(BUILT_IN, "r", 1L, 1, 1));
    broker.seek(BUILT_IN, "r");
    assertEquals(2, broker.offer(BUILT_IN, "r", 2L, 1, 1));
    offerAll(70);
    assertEquals(900, broker.offerFirst(BUILT_IN, "r", of(900)));
    assertEquals(3, broker.offerNext(BUILT_IN, "r", of(3)));
    assertEquals(71, broker.offer(BUILT_IN, "r", Offer.of(71L, 1)));
    assertEquals(sizes(2, 3, 70, 71, 900), broker.setActive(BUILT_IN, "r", false));
    broker.setActive(BUILT_IN, "r", true);
    assertEquals(2, offerAll(2));
  }

  @Test
  void aRefusedOfferLeavesNoTrace() {
    offerAll(5);
    assertThrows(InvalidArgumentException.class, () -> offerAll(5));
    assertThrows(InvalidArgumentException.class, () -> offerAll(6, 100, 99));
    assertThrows(InvalidArgumentException.class, () -> offerAll(-1));
    assertThrows(LimitExceededException.class, () -> offerAll(6, Long.MAX_VALUE));
    assertThrows(AlreadyExistsException.class, () -> broker.offerFirst(BUILT_IN, "r", of(5)));
    broker.configure("queue-capacity", "2");
    assertThrows(QueueFullException.class, () -> offerAll(100, 200));
    offerAll(6);
    assertEquals(sizes(5, 6), broker.seek(BUILT_IN, "r"));
  }

  @Test
  void keyedEventsAreParkedRetriedAndFreedByTheirIds() {
    broker.offer(BUILT_IN, "r", of(100).withKey(7));
    broker.offer(BUILT_IN, "r", of(200).withKey(7));
    Response<Long> response = poll("a", 100);
    broker.ack(response.token(1));
    broker.reject(response.token(0));
    assertEquals(Optional.of(100L), broker.parked(BUILT_IN, "r").get(0).event());
    broker.retry(BUILT_IN, "r", 100);
    assertEquals(2, broker.ack(poll("a", 100)) + broker.ack(poll("a", 100)));
    assertEquals(OptionalLong.of(200), broker.frontier(BUILT_IN, "r"));
    assertEquals(sizes(), broker.seek(BUILT_IN, "r"));
  }

  @Test
  void anAckThatASeekOvertakesLeavesTheNewEventOfItsId() throws Exception {
    offerAll(5);
    Response<Long> first = poll("a", 100);
    assertEquals(Optional.empty(), overtaken(first, () -> broker.ack(first.token(0))));
    Response<Long> second = poll("a", 100);
    assertEquals(sizes(-5), second.events());
    overtaken(second, () -> broker.ack(second));
    assertEquals(sizes(-5), poll("a", 100).events());
  }

  @Test
  void aPollThatASeekOvertakesDoesNotTakeTheNewEventOfItsId() throws Exception {
    offerAll(4, 5);
    assertEquals(sizes(), overtaken(poll("a", 1), () -> poll("a", 1)).events());
    assertEquals(sizes(-5), poll("a", 100).events());
  }

  @Test
  void aPollThatFollowsASeekAtOnceTakesTheNewEvent() {
    Runnable[] atNextReading = {() -> {}};
    broker.close();
    Options.Builder options = Options.builder();
    options.clock(
        () -> {
          Runnable step = atNextReading[0];
          atNextReading[0] = () -> {};
          step.run();
          return now;
        });
    broker = Broker.<Long>builder().options(options.build()).build();
    broker.addTopic(BUILT_IN, TopicMode.EXCLUSIVE, Storage.BUILT_IN);
    offer("r");
    atNextReading[0] = this::seekAndOfferAnother5;
    assertEquals(sizes(-5), broker.poll("a", setOf(BUILT_IN), Budget.of(1)).events());
  }

  @Test
  void aDiscardBeforeASeekIsToldWithItsOwnEvent() {
    broker.configure("max-attempts", "1");
    broker.configure("exhausted", "discard");
    broker.configure("lease-ms", "10");
    offerAll(5);
    poll("a", 100);
    now += 10;
    offerAll(6);
    seekAndOfferAnother5();
    assertEquals(Optional.of(5L), notices(Notice.Kind.DISCARDED).get(0).event());
    assertEquals(sizes(-5), broker.seek(BUILT_IN, "r"));
  }

  /** Seeks once the core has answered the call, and before the call has reached the payloads. */
  private <T> T overtaken(Response<Long> ofQueue, Callable<T> call) throws Exception {
    FutureTask<T> result = new FutureTask<>(call);
    Thread thread = new Thread(result);
    synchronized (ofQueue.source(0).payloads) {
      thread.start();
      while (thread.getState() != Thread.State.BLOCKED) {
        assertTrue(thread.isAlive());
      }
      seekAndOfferAnother5();
    }
    return result.get();
  }

  private void seekAndOfferAnother5() {
    broker.seek(BUILT_IN, "r");
    broker.offer(BUILT_IN, "r", Offer.of(-5L, 1).withId(5));
  }

  private long offerAll(long... ids) {
    List<Offer<Long>> offers = sizes(ids).stream().map(OwnIdsTest::of).collect(Collectors.toList());
    return broker.offerAll(BUILT_IN, "r", offers);
  }

  private static Offer<Long> of(long id) {
    return Offer.of(id, 1).withId(id);
  }
}
