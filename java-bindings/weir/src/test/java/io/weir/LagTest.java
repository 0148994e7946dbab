package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class LagTest extends BrokerFixture {
  @Test
  void theWalBacklogCountsAndGrowsWhileNobodyPolls() {
    SizeQueue queue = bind("r", new SizeQueue());
    queue.walIndex = 300_000;
    assertEquals(OptionalLong.of(300_000), broker.lag());
    queue.nextIndex = 2;
    queue.lingering = 1;
    assertEquals(OptionalLong.of(300_000), broker.lag());
    queue.walIndex += 500;
    assertEquals(OptionalLong.of(300_500), broker.lag(HOSTED));
    assertEquals(OptionalLong.of(0), broker.lag(BUILT_IN));
  }

  @Test
  void oneEventCountsOnceUntilItIsCommitted() {
    SizeQueue queue = bind("r", new SizeQueue());
    queue.walIndex = 1;
    queue.nextIndex = 2;
    queue.lingering = 1;
    assertEquals(OptionalLong.of(1), broker.lag());
    queue.lingering = 0;
    queue.ready.add(7L);
    assertEquals(OptionalLong.of(1), broker.lag());
    poll("a", 10);
    assertEquals(OptionalLong.of(1), broker.lag());
    queue.inFlight.clear();
    broker.committed(HOSTED, "r", 7);
    assertEquals(OptionalLong.of(0), broker.lag());
    assertEquals(Health.CAUGHT_UP, broker.status(HOSTED, "r").health());
  }

  @Test
  void everyPartReachesTheFormulaAndTheTotalSaturates() {
    SizeQueue parts =
        new SizeQueue() {
          @Override
          public synchronized void report(Backlog backlog) {
            backlog
                .inFlight(3)
                .ready(20)
                .lingering(100)
                .buffered(4_000)
                .pending(50_000)
                .wal(walIndex, 1);
          }
        };
    bind("r", parts);
    assertEquals(OptionalLong.of(54_123), broker.lag());
    parts.walIndex = Long.MAX_VALUE;
    bind("s", new SizeQueue(1));
    assertEquals(OptionalLong.of(Long.MAX_VALUE), broker.lag());
  }

  @Test
  void workThatNobodyPollsStallsAndAnInactiveQueueDoesNotCount() {
    bind("r", new SizeQueue(1));
    broker.tick();
    now += 60_001;
    assertEquals(Health.STALLED, broker.status(HOSTED, "r").health());
    broker.committed(HOSTED, "r", 0);
    assertEquals(Health.CATCHING_UP, broker.status(HOSTED, "r").health());
    broker.setActive(HOSTED, "r", false);
    assertEquals(Health.INACTIVE, broker.status(HOSTED, "r").health());
    assertEquals(OptionalLong.of(0), broker.lag());
  }

  @Test
  void aBuiltInQueueGivesEntriesBytesAndAge() {
    offer("r");
    broker.offer(BUILT_IN, "r", 1L, 700, 64);
    broker.setUnoffered(BUILT_IN, "r", OptionalLong.of(36));
    now += 1_500;
    QueueStatus status = broker.status(BUILT_IN, "r");
    assertEquals(OptionalLong.of(100), status.lag());
    assertEquals(OptionalLong.of(700), status.bytes());
    assertEquals(OptionalLong.of(1_500), status.ageMillis());
    assertEquals(Storage.BUILT_IN, status.storage());
    broker.setUnoffered(BUILT_IN, "r", OptionalLong.empty());
    assertEquals(OptionalLong.empty(), broker.lag());
  }

  @Test
  void aReaderAtANegativeIndexHasAnUnknownLag() {
    SizeQueue queue = bind("r", new SizeQueue());
    queue.walIndex = 999;
    queue.nextIndex = -1_001;
    assertEquals(OptionalLong.empty(), broker.lag());
  }

  @Test
  void aLossIsCountedAnnouncedAndOutlivesItsQueueAndTopic() {
    bind("r", new SizeQueue(1));
    broker.reportLoss(HOSTED, "r", LossCause.RETENTION, OptionalLong.of(24_154));
    broker.reportLoss(HOSTED, "r", LossCause.SUBSCRIPTION_DROPPED, OptionalLong.empty());
    assertThrows(
        InvalidArgumentException.class,
        () -> broker.reportLoss(HOSTED, "r", null, OptionalLong.of(1)));

    Losses losses = broker.status(HOSTED, "r").losses();
    assertEquals(
        sizes(2, 1, 24_154), sizes(losses.reports(), losses.uncounted(), losses.entries()));
    assertEquals(Optional.of(LossCause.SUBSCRIPTION_DROPPED), losses.lastCause());
    Notice<Long> notice = notices(Notice.Kind.LOST).get(0);
    assertEquals(Optional.of(LossCause.RETENTION), notice.lossCause());
    assertEquals(OptionalLong.of(24_154), notice.lostEntries());
    assertEquals(Health.CATCHING_UP, broker.totals().health());

    broker.removeQueue(HOSTED, "r");
    assertEquals(24_154, broker.totals(HOSTED).losses().entries(LossCause.RETENTION));
    broker.removeTopic(HOSTED);
    assertEquals(24_154, broker.totals().losses().entries());
  }

  @Test
  void eachCauseHasTheCoresNumber() {
    bind("r", new SizeQueue());
    for (LossCause cause : LossCause.values()) {
      broker.reportLoss(HOSTED, "r", cause, OptionalLong.of(2));
      assertEquals(
          "Region \"r\" of topic \"hosted\" lost 2 entries (cause: "
              + cause.name().toLowerCase(Locale.ROOT)
              + ")",
          notices.get(notices.size() - 1).toString());
    }
  }
}
