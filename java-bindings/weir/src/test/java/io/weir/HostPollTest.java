package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HostPollTest extends BrokerFixture {
  private static final class Stuck extends SizeQueue {
    private final boolean sends;

    Stuck(boolean sends, long... sizes) {
      super(sizes);
      this.sends = sends;
    }

    @Override
    public synchronized boolean putBack(String consumer, Long event) {
      return false;
    }

    @Override
    public boolean sendIfStuck(Long event) {
      return sends;
    }
  }

  private static final class Troubled extends SizeQueue {
    private final Runnable onTake;

    Troubled(Runnable onTake, long... sizes) {
      super(sizes);
      this.onTake = onTake;
    }

    @Override
    public synchronized Long take(PollRequest request) {
      onTake.run();
      return super.take(request);
    }
  }

  @Test
  void theBudgetIsNineTenthsRoundedDown() {
    assertEquals(60_397_977, Budget.nineTenthsOf(67_108_864).bytes());
  }

  @Test
  void anEventThatDoesNotFitGoesBackWithoutANack() {
    bind("b", new SizeQueue(40)).walIndex = 5;
    SizeQueue other = bind("a", new SizeQueue(30));
    Response<Long> response = poll("c", 60);
    assertEquals(sizes(40), response.events());
    assertEquals(Reason.BUDGET_FULL, response.reason());
    assertEquals(30, response.neededBytes());
    assertEquals(sizes(30), new ArrayList<>(other.ready));
    assertEquals(sizes(), other.nacked);
  }

  @Test
  void oneBudgetSpansAnExclusiveHostTopicAndASharedBuiltInOne() {
    bind("r", new SizeQueue(40)).walIndex = 5;
    broker.addTopic("pipe", TopicMode.SHARED, Storage.BUILT_IN);
    broker.addQueue("pipe", "r");
    broker.offer("pipe", "r", 30L, 30, 1);
    PollRequest request = new PollRequest("c", setOf(HOSTED, "pipe"), Budget.of(69));
    Response<Long> response = broker.poll(request);
    assertEquals(sizes(40), response.events());
    assertEquals(0, response.token(0));
    assertSame(response, broker.poll(request, response));
    assertEquals(sizes(30), response.events());
    assertEquals("pipe", response.topic(0));
    assertEquals(1, response.attempt(0));
  }

  @Test
  void aBusierRegionCannotStarveAnother() {
    bind("A", new SizeQueue(38_135_206, 38_135_206, 38_135_206));
    bind("B", new SizeQueue(30_000_000));
    assertEquals("A", poll("c", 60_397_977).region(0));
    Response<Long> second = poll("c", 60_397_977);
    assertEquals(sizes(30_000_000), second.events());
    assertEquals(1, second.attempt(0));
  }

  @Test
  void aResponseIsFilledFromManyQueuesOfBothKinds() {
    broker.configure("response-target-ms", "off");
    IntStream.range(0, 50).forEach(n -> bind("r" + n, new SizeQueue(1, 2)));
    IntStream.range(0, 50).forEach(n -> offer("r" + n, 3, 4, 5));
    assertEquals(100, poll("c", Budget.of(10_000).withOnePerRegion()).size());
    assertEquals(57, poll("c", Budget.of(10_000).withMaxBuiltInEvents(7)).size());
    assertEquals(3, poll("c", Budget.of(10_000).withMaxEvents(3)).size());
    assertEquals(90, poll("c", 10_000).size());
  }

  @Test
  void aQueueMayItselfPollWhileALargePollIsUnderWay() throws Exception {
    broker.configure("response-target-ms", "off");
    broker.configure("max-in-flight", "unlimited");
    broker.addTopic("inner", TopicMode.SHARED, Storage.HOST);
    IntStream.range(0, 5_000).forEach(n -> broker.bind("inner", "r" + n, new SizeQueue(1)));
    List<Long> inner = new ArrayList<>();
    bind(
        "a",
        new Troubled(
            () -> inner.addAll(broker.poll("d", setOf("inner"), Budget.of(9_000)).events()), 2));
    IntStream.range(0, 200).forEach(n -> bind("b" + n, new SizeQueue(3)));
    IntStream.range(0, 20_000).forEach(n -> offer("r", 4));

    // A new thread's native buffer is at its smallest, so each step has to grow it.
    FutureTask<Response<Long>> outer = new FutureTask<>(() -> poll("c", 100_000));
    new Thread(outer).start();
    assertEquals(
        2 + 200 * 3 + 20_000 * 4, outer.get().events().stream().mapToLong(size -> size).sum());
    assertEquals(5_000, inner.size());
  }

  @Test
  void anEventOverTheHardLimitBlocksItsRegionUntilALargerConsumerOwnsIt() {
    bind("r", new SizeQueue(2_000, 1));
    Budget small = Budget.of(900).withHardLimit(1_000);
    assertEquals(Reason.BLOCKED, poll("small", small).reason());
    poll("small", small);
    assertEquals(1, notices(Notice.Kind.BLOCKED).size());
    QueueStatus status = broker.status(HOSTED, "r");
    assertEquals(Health.BLOCKED, status.health());
    assertEquals(OptionalLong.of(2_000), status.blockedSizeBytes());

    broker.leave("small");
    Response<Long> response = poll("large", Budget.of(900).withHardLimit(2_000));
    assertEquals(sizes(2_000), response.events());
    assertTrue(response.oversized());
  }

  @Test
  void aNewOwnerWaitsForAnEvictedOneButNotForOneThatLeft() {
    bind("r", new SizeQueue(1, 2));
    poll("old", 1);
    broker.evict("old");
    assertEquals(Reason.HANDOVER, poll("new", 10).reason());
    broker.leave("old");
    assertEquals(sizes(1, 2), poll("new", 10).events());
  }

  @Test
  void lagWithNothingReadyIsWorthAWait() {
    SizeQueue queue = bind("r", new SizeQueue());
    assertEquals(0, poll("c", 10).waitMillis());
    queue.walIndex = 9;
    assertTrue(poll("c", 10).waitMillis() > 0);
  }

  @Test
  void anEventIsHandedBackOnlyOnce() {
    SizeQueue queue = bind("r", new SizeQueue(5));
    Response<Long> response = poll("c", 10);
    assertTrue(broker.handBack(response, 0));
    assertThrows(WrongStateException.class, () -> broker.handBack(response, 0));
    assertEquals(sizes(5), new ArrayList<>(queue.ready));
  }

  @Test
  void anEventThatCannotGoBackIsNackedOrSentAsTheHostChooses() {
    Stuck nacks = bind("r", new Stuck(false, 6, 7));
    Response<Long> response = poll("c", 10);
    assertEquals(sizes(6), response.events());
    assertTrue(broker.handBack(response, 0));
    assertEquals(sizes(7, 6), nacks.nacked);

    bind("s", new Stuck(true, 6, 7, 1));
    response = poll("c", 10);
    assertEquals(sizes(6, 7), response.events());
    assertTrue(response.oversized());
    assertFalse(broker.handBack(response, 1));
  }

  @Test
  void aStuckEventOverTheHardLimitIsNeverSent() {
    Stuck queue = bind("r", new Stuck(true, 11));
    assertEquals(sizes(), poll("c", Budget.of(5).withHardLimit(10)).events());
    assertEquals(sizes(11), queue.nacked);
  }

  @Test
  void aFailingEventShowsAndIsDiscardedOnlyOnRequest() {
    List<Long> discarded = new ArrayList<>();
    SizeQueue failing =
        new SizeQueue(13, 1) {
          @Override
          public int failedAttempts(Long event) {
            return event == 13 ? 10 : 0;
          }

          @Override
          public void discard(String consumer, Long event) {
            inFlight.remove(event);
            discarded.add(event);
          }
        };
    bind("r", failing);
    Response<Long> response = poll("c", 13);
    assertEquals(11, response.attempt(0));
    assertEquals(OptionalLong.of(13), broker.status(HOSTED, "r").failingEventId());
    broker.handBack(response, 0);

    reopen(Options.builder().maxAttempts(10).discardExhausted(true));
    bind("r", failing);
    assertEquals(sizes(1), poll("c", 100).events());
    assertEquals(sizes(13), discarded);
    assertEquals(13, notices(Notice.Kind.DISCARDED).get(0).eventId());
  }

  @Test
  void aQueueThatThrowsLosesNoEventOfAnother() {
    SizeQueue sound = bind("a", new SizeQueue(1, 2, 3));
    offer("r", 4, 5);
    bind(
        "z",
        new Troubled(
            () -> {
              throw new IllegalStateException("disk");
            }));
    assertThrows(IllegalStateException.class, () -> poll("c", 100));
    assertEquals(sizes(1, 2, 3), new ArrayList<>(sound.ready));
    assertEquals(2, broker.status(BUILT_IN, "r").ready());
  }

  @Test
  void aFailureOfWeirInMidPollLosesNoEvent() {
    SizeQueue first = bind("a", new SizeQueue(1, 2));
    SizeQueue second =
        bind(
            "b",
            new Troubled(() -> assertThrows(GroupFailedException.class, broker::forceFailure), 3));
    assertThrows(GroupFailedException.class, () -> poll("c", 100));
    assertEquals(sizes(1, 2), new ArrayList<>(first.ready));
    assertEquals(sizes(3), new ArrayList<>(second.ready));
  }

  @Test
  void aRegionThatMovesWhileItsEventIsInHandGivesItBack() {
    SizeQueue queue = bind("r", new Troubled(() -> broker.evict("c"), 3));
    assertEquals(sizes(), poll("c", 100).events());
    assertEquals(sizes(3), new ArrayList<>(queue.ready));
  }
}
