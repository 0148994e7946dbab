package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Collections;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Polls that wait, the trend, and a whole response's ack. */
class WaitingTest {
  private static final Set<String> TOPICS = Collections.singleton("t");
  private static final Budget BUDGET = Budget.of(1000);
  private static final long FOR_EVER_MS = 600_000;

  private final AtomicLong nowMs = new AtomicLong(1);
  private final Broker<String> broker =
      Broker.<String>builder().options(Options.builder().clock(nowMs::get).build()).build();
  private final BlockingQueue<String> returned = new LinkedBlockingQueue<>();

  @BeforeEach
  void addQueues() {
    broker.addTopic("t", TopicMode.SHARED, Storage.BUILT_IN);
    broker.addQueues("t", Arrays.asList("a", "b"));
  }

  @AfterEach
  void close() {
    broker.close();
  }

  private void park(String consumer) {
    assertEquals(0, broker.poll(consumer, TOPICS, BUDGET).size());
    Thread thread =
        new Thread(
            () -> {
              try {
                returned.add(consumer + " " + broker.await(consumer, FOR_EVER_MS));
              } catch (InterruptedException e) {
                returned.add(e.toString());
              }
            });
    thread.start();
    while (thread.getState() != Thread.State.TIMED_WAITING) {
      assertTrue(thread.isAlive());
    }
  }

  @Test
  void oneEventWakesOneThreadAndTheRestEndWithTheirConsumers() throws InterruptedException {
    Stream.of("leaver", "evicted", "stayer", "latest").forEach(this::park);
    broker.offer("t", "a", "event", 1, 1);
    assertEquals("latest true", returned.take());
    assertEquals(
        Collections.singletonList("event"), broker.poll("latest", TOPICS, BUDGET).events());
    broker.leave("leaver");
    assertEquals("leaver false", returned.take());
    broker.evict("evicted");
    assertEquals("evicted false", returned.take());
    broker.close();
    assertEquals("stayer false", returned.take());
  }

  @Test
  void anEventBetweenThePollAndTheWaitIsNotMissed() throws InterruptedException {
    broker.poll("c", TOPICS, BUDGET);
    assertFalse(broker.await("c", 1));
    broker.offer("t", "a", "event", 1, 1);
    assertTrue(broker.await("c", FOR_EVER_MS));
    broker.poll("c", TOPICS, BUDGET);
    broker.poll("c", TOPICS, BUDGET);
    assertFalse(broker.await("c", 1));
    assertFalse(broker.await("never polled", FOR_EVER_MS));
  }

  @Test
  void aResponseIsAckedInOneStep() {
    broker.configure("response-target-ms", "off");
    IntStream.range(0, 200).forEach(n -> broker.offer("t", n % 2 == 0 ? "a" : "b", "e" + n, 1, 1));
    Response<String> response = broker.poll("c", TOPICS, BUDGET.withMaxEvents(150));
    broker.ack(response.token(3));
    assertEquals(149, broker.ack(response));
    assertEquals(0, broker.ack(response));
    assertEquals(
        IntStream.range(75, 100).mapToObj(n -> "e" + 2 * n).collect(Collectors.toList()),
        broker.seek("t", "a"));
  }

  @Test
  void aGrowingLagIsFallingBehind() {
    assertFalse(broker.totals().trend().isPresent());
    for (int second = 0; second < 100; second++) {
      nowMs.addAndGet(1000);
      broker.offer("t", "a", "event", 1, 270);
    }
    for (Trend trend :
        Arrays.asList(broker.totals().trend().get(), broker.status("t", "a").trend().get())) {
      assertEquals(Direction.FALLING_BEHIND, trend.direction());
      assertEquals(270, trend.perSecond());
      assertEquals(OptionalLong.empty(), trend.catchUpMillis());
    }
  }
}
