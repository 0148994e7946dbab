package io.weir.iotdb.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ChoreTest {
  private static final long PATIENCE_SECONDS = 60;

  @Test
  void aChoreGoesOnAfterAnyFailureAndPausesOnlyWhileItFails() {
    List<Long> pausesMs = new ArrayList<>();
    Deque<Runnable> rounds = new ArrayDeque<>();
    ScheduledExecutorService timer =
        new ScheduledThreadPoolExecutor(0) {
          @Override
          public ScheduledFuture<?> schedule(Runnable round, long delay, TimeUnit unit) {
            pausesMs.add(unit.toMillis(delay));
            rounds.add(round);
            return null;
          }
        };
    Chore.Task task =
        () -> {
          if (pausesMs.size() == 2) {
            throw new IOException();
          } else if (pausesMs.size() == 3) {
            throw new OutOfMemoryError();
          }
        };
    new Chore(timer, 10, "a test fails on purpose", task).scheduleRound();
    for (int i = 0; i < 4; i++) {
      rounds.remove().run();
    }
    long pause = Chore.PAUSE_AFTER_FAILURE_MS;
    assertEquals(Arrays.asList(10L, 10L, pause, pause, 10L), pausesMs);
  }

  @Test
  void aChoreThatBlocksHoldsNoOtherUp() throws InterruptedException {
    CountDownLatch running = new CountDownLatch(8);
    for (long i = running.getCount(); i > 0; i--) {
      Chore.start(
          "blocked",
          1,
          "it cannot fail",
          () -> {
            running.countDown();
            new Semaphore(0).acquireUninterruptibly();
          });
    }
    assertTrue(running.await(PATIENCE_SECONDS, TimeUnit.SECONDS));
  }

  @Test
  void anItemThatFailsStarvesNoOther() {
    List<Integer> done = new ArrayList<>();
    assertThrows(
        ArithmeticException.class,
        () -> Chore.forEach(Arrays.asList(1, 0, 2), n -> done.add(4 / n)));
    assertEquals(Arrays.asList(4, 2), done);
  }
}
