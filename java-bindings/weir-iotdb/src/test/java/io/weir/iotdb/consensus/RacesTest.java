package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.weir.NotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Polls, answers, seeks, discards and removals run at once, with the host's lock in between. */
class RacesTest extends Fixture {
  private static final int ROUNDS = Integer.getInteger("rounds", 1500);

  private final List<Callable<Void>> threads = new ArrayList<>();

  private void repeat(Consumer<Random> step) {
    Random random = new Random(threads.size());
    threads.add(
        () -> {
          for (int round = 0; round < ROUNDS; round++) {
            step.accept(random);
            LockSupport.parkNanos(1);
          }
          return null;
        });
  }

  private void changeTheHost(Random random) {
    int draw = random.nextInt(100);
    if (draw < 2) {
      queue.seek(Math.max(0, queue.writes() - 10));
    } else if (draw < 10) {
      node.announce("r1", draw < 3 ? 2 : 1);
    } else if (draw < 15) {
      node.remove("r2");
      node.bind("t", "r2").write("d", "d", "e");
    } else {
      queue.write("d" + random.nextInt(5), "e", "e", "f");
    }
  }

  private void operate(Random random) {
    node.pass(random.nextInt(50));
    try {
      for (long id : node.topic("t").failingEvents("r1")) {
        node.group().broker().discard("t", "r1", id);
      }
    } catch (NotFoundException settledMeanwhile) {
      return;
    }
  }

  @Test
  void theyNeitherDeadlockNorLeakNorFailTheGroup() throws Exception {
    start("borrow-after-ms=0,backoff-ms=0");
    for (int consumer = 0; consumer < 3; consumer++) {
      Client client = new Client(node, "c" + consumer);
      repeat(random -> client.push(row -> random.nextInt(50) == 0));
    }
    repeat(this::changeTheHost);
    repeat(this::operate);
    ExecutorService pool = Executors.newCachedThreadPool();
    for (Future<Void> thread : pool.invokeAll(threads, 5, TimeUnit.MINUTES)) {
      thread.get();
    }
    pool.shutdown();

    node.announce("r1", 1);
    for (int consumer = 0; consumer < 3; consumer++) {
      node.group().consumers().leave("c" + consumer);
    }
    ann.drain();
    node.pass(1000);
    assertEquals(0, status().lag().getAsLong());
    assertAllCommitted();
  }
}
