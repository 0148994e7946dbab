package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/** The safe defaults that the Java library has a part in. */
class SafeDefaultsTest extends BrokerFixture {
  private final List<Long> deadLetters = new ArrayList<>();
  private boolean storeIsDown = true;

  @Test
  void theFrontierWaitsUntilTheListenerHasHeardOfADiscard() {
    broker.close();
    broker =
        Broker.<Long>builder()
            .options(Options.builder().maxAttempts(1).discardExhausted(true).build())
            .listener(this::storeDeadLetter)
            .build();
    broker.addTopic(HOSTED, TopicMode.EXCLUSIVE, Storage.HOST);
    broker.addTopic(BUILT_IN, TopicMode.EXCLUSIVE, Storage.BUILT_IN);
    offer("r", 10, 20, 30, 40);
    broker.ack(poll("c", 10));
    broker.nack(poll("c", 20).token(0));
    broker.nack(poll("c", 30).token(0));
    broker.ack(poll("c", 100));
    assertEquals(OptionalLong.of(1), broker.frontier(BUILT_IN, "r"));

    storeIsDown = false;
    assertEquals(OptionalLong.of(4), broker.frontier(BUILT_IN, "r"));
    broker.tick();
    deadLetters.sort(null);
    assertEquals(Arrays.asList(20L, 30L), deadLetters);
  }

  @Test
  void aTimeInMicrosecondsIsRefusedAndTheTimersGoOn() {
    long unixMs = System.currentTimeMillis();
    now = unixMs;
    offer("r", 10);
    poll("c", 100);
    now = unixMs * 1_000;
    String said = assertThrows(InvalidArgumentException.class, broker::tick).getMessage();
    assertTrue(said.contains("milliseconds"), said);

    now = unixMs + 1;
    assertEquals(0, poll("c", 100).size());
    now = unixMs + 600_000;
    assertEquals(2, poll("c", 100).attempt(0));
  }

  @Test
  void anEventThatKeepsFailingStallsItsQueueAndIsNamed() {
    offer("r", 10);
    for (int second = 0; second < 100; second++, now += 1_000) {
      offer("r", 20);
      Response<Long> response = poll("c", 1_000);
      if (response.size() > 0) {
        broker.nack(response.token(0));
        broker.ack(response);
      }
    }
    QueueStatus status = broker.status(BUILT_IN, "r");
    assertEquals(Health.STALLED, status.health());
    assertEquals(OptionalLong.of(1), status.failingEventId());
  }

  private void storeDeadLetter(Notice<Long> notice) {
    if (notice.kind() == Notice.Kind.DISCARDED) {
      assertFalse(broker.frontier(BUILT_IN, "r").orElse(0) >= notice.eventId());
      if (storeIsDown) {
        throw new IllegalStateException("the store of dead letters is down");
      }
      deadLetters.add(notice.event().get());
    }
  }
}
