package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A wait ends when something falls due, on the real clock, though nobody calls the broker. */
class DeadlinesTest {
  /** Shorter than the default lease and consumer timeout, so that those wake nobody. */
  private static final long LONG_MS = 20_000;

  private final List<Notice.Kind> heard = new CopyOnWriteArrayList<>();
  private final Broker<String> broker =
      Broker.<String>builder().listener(notice -> heard.add(notice.kind())).build();

  @AfterEach
  void close() {
    broker.close();
  }

  @Test
  void atTheEndOfABackoff() throws Exception {
    begin(TopicMode.EXCLUSIVE);
    broker.nack(poll("a").token(0));
    assertEquals("event", awaitEvent("a"));
  }

  @Test
  void atTheEndOfALease() throws Exception {
    broker.configure("lease-ms", "100");
    begin(TopicMode.SHARED);
    assertEquals(1, poll("a").size());
    assertEquals("event", awaitEvent("b"));
  }

  @Test
  void whenAKeyMayBeBorrowed() throws Exception {
    begin(TopicMode.EXCLUSIVE);
    broker.ack(poll("owner"));
    broker.offer("t", "r", Offer.of("keyed", 1).withKey(7));
    assertEquals("keyed", awaitEvent("idle"));
  }

  @Test
  void atADeadlineThatWasSetDuringTheWait() throws Exception {
    begin(TopicMode.SHARED);
    long token = poll("a").token(0);
    FutureTask<Boolean> waiting = park("b");
    broker.nack(token);
    assertTrue(waiting.get());
  }

  @Test
  void afterTheThreadThatKeptTheTimeHasGone() throws Exception {
    begin(TopicMode.SHARED);
    long token = poll("a").token(0);
    FutureTask<Boolean> first = park("b");
    FutureTask<Boolean> second = park("c");
    broker.nackWithDelay(token, 200);
    broker.leave("b");
    assertFalse(first.get());
    assertTrue(second.get());
  }

  @Test
  void theListenerHearsWhatFellDue() throws Exception {
    begin(TopicMode.SHARED);
    broker.ack(poll("a"));
    broker.configure("consumer-timeout-ms", "100");
    assertEquals(0, poll("b").size());
    assertFalse(broker.await("b", LONG_MS));
    assertTrue(heard.contains(Notice.Kind.EVICTED));
  }

  @Test
  void anInterruptEndsAWait() {
    begin(TopicMode.SHARED);
    poll("a");
    poll("a");
    Thread.currentThread().interrupt();
    assertThrows(InterruptedException.class, () -> broker.await("a", LONG_MS));
  }

  private void begin(TopicMode mode) {
    broker.addTopic("t", mode, Storage.BUILT_IN);
    broker.addQueue("t", "r");
    broker.offer("t", "r", "event", 1, 1);
  }

  private Response<String> poll(String consumer) {
    return broker.poll(consumer, Collections.singleton("t"), Budget.of(1000));
  }

  private String awaitEvent(String consumer) throws InterruptedException {
    Response<String> response = poll(consumer);
    if (response.size() == 0) {
      assertTrue(broker.await(consumer, LONG_MS));
      response = poll(consumer);
    }
    return response.event(0);
  }

  private FutureTask<Boolean> park(String consumer) {
    assertEquals(0, poll(consumer).size());
    FutureTask<Boolean> result = new FutureTask<>(() -> broker.await(consumer, LONG_MS));
    Thread thread = new Thread(result);
    thread.start();
    while (thread.getState() != Thread.State.TIMED_WAITING) {
      assertTrue(thread.isAlive());
    }
    return result;
  }
}
