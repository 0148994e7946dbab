package io.weir;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class ConcurrencyTest extends BrokerFixture {
  private static final int THREADS = 6;
  private final ExecutorService pool = Executors.newFixedThreadPool(THREADS);

  @AfterEach
  void stopThreads() {
    pool.shutdownNow();
  }

  private List<Runnable> everyCall(String me) {
    return Arrays.asList(
        () -> broker.ack(firstToken(me)),
        () -> broker.nack(firstToken(me)),
        () -> broker.renew(firstToken(me)),
        () -> broker.handBack(firstToken(me), 2),
        () -> broker.offer(BUILT_IN, "r", 1L, 1, 1),
        () -> broker.offerFirst(BUILT_IN, "r", 1L, 1, 1),
        () -> broker.setUnoffered(BUILT_IN, "r", OptionalLong.of(1)),
        () -> broker.setLeaders(HOSTED, 1, Collections.singletonMap(2, 1)),
        () -> broker.leave(me),
        () -> broker.evict(me),
        () -> broker.unsubscribe(me, HOSTED),
        () -> broker.seek(BUILT_IN, "r"),
        () -> broker.parked(BUILT_IN, "r"),
        () -> broker.frontier(BUILT_IN, "r"),
        () -> {
          broker.addTopic(me, TopicMode.EXCLUSIVE, Storage.HOST);
          broker.bind(me, "r", new SizeQueue(1));
          broker.committed(me, "r", 1);
          broker.setActive(me, "r", false);
          broker.removeQueue(me, "r");
          broker.removeTopic(me);
        },
        broker::tick,
        broker::lag,
        broker::consumers,
        broker::counters);
  }

  private long firstToken(String consumer) {
    Response<Long> response = poll(consumer, 3);
    return response.isEmpty() ? 0 : response.token(0);
  }

  @Test
  void aCloseThatRacesWithEveryCallGivesOnlyClosedExceptions() throws Exception {
    for (int round = 0; round < 40; round++) {
      reopen(Options.builder().reportMoves(true).maxAttempts(2));
      offer("r", 1, 1, 1);
      bind("r", new SizeQueue(1, 1, 1));
      CountDownLatch calls = new CountDownLatch(1 + round * 40);
      List<Future<ClosedException>> threads = new ArrayList<>();
      for (int thread = 0; thread < THREADS; thread++) {
        List<Runnable> choices = everyCall("c" + thread);
        Random random = new Random(round * 100L + thread);
        threads.add(
            pool.submit(
                () -> {
                  try {
                    while (true) {
                      choices.get(random.nextInt(choices.size())).run();
                      calls.countDown();
                    }
                  } catch (ClosedException closed) {
                    broker.close();
                    return closed;
                  }
                }));
      }
      assertTrue(calls.await(1, TimeUnit.MINUTES));
      broker.close();
      for (Future<ClosedException> thread : threads) {
        assertTrue(thread.get().getMessage().contains("closed"));
      }
    }
  }

  @Test
  void consumersThatComeAndGoAckEachEventExactlyOnce() throws Exception {
    int events = 20_000;
    IntStream.range(0, 8).forEach(region -> offer("r" + region));
    Set<Long> acked = ConcurrentHashMap.newKeySet();
    List<Callable<Void>> work = new ArrayList<>();
    work.add(
        () -> {
          for (long event = 0; event < events; event++) {
            broker.offer(BUILT_IN, "r" + event % 8, event, 1, 1);
          }
          return null;
        });
    for (int thread = 1; thread < THREADS; thread++) {
      String me = "c" + thread;
      Random random = new Random(thread);
      work.add(
          () -> {
            while (acked.size() < events && !Thread.interrupted()) {
              Response<Long> response = poll(me, 16);
              if (random.nextInt(10) == 0) {
                broker.leave(me);
                continue;
              }
              for (int index = 0; index < response.size(); index++) {
                Long event = broker.ack(response.token(index)).get();
                assertEquals(response.event(index), event);
                assertTrue(acked.add(event));
              }
            }
            return null;
          });
    }
    for (Future<Void> thread : pool.invokeAll(work)) {
      thread.get();
    }
    assertEquals(OptionalLong.of(0), broker.lag());
    assertFalse(broker.status().stream().anyMatch(queue -> queue.acked() != events / 8));
  }
}
