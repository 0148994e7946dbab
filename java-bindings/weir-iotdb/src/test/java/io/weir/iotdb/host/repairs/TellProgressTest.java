package io.weir.iotdb.host.repairs;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.weir.iotdb.support.FakeClock;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** When a leader tells the other replicas its progress again. */
class TellProgressTest {
  private static final Map<String, Long> PROGRESS = Collections.singletonMap("writer", 1L);
  private static final Map<String, Long> FURTHER = Collections.singletonMap("writer", 2L);
  private static final Set<Integer> REPLICAS = new HashSet<>(Arrays.asList(1, 2));

  private final FakeClock clock = new FakeClock();
  private final CompletableFuture<Void> telling = new CompletableFuture<>();
  private final TellProgress.Told told = new TellProgress.Told(PROGRESS, REPLICAS, telling, clock);

  @Test
  void aCommitOrANewReplicaIsToldAtOnce() {
    telling.complete(null);
    assertTrue(told.isOutdatedBy(FURTHER, REPLICAS));
    assertTrue(told.isOutdatedBy(PROGRESS, new HashSet<>(Arrays.asList(1, 3))));
  }

  @Test
  void theSameIsToldAgainAfterTenSeconds() {
    telling.complete(null);
    clock.advanceMs(9999);
    assertFalse(told.isOutdatedBy(PROGRESS, REPLICAS));
    clock.advanceMs(1);
    assertTrue(told.isOutdatedBy(PROGRESS, REPLICAS));
  }

  @Test
  void nothingIsQueuedBehindAReplicaThatHangs() {
    clock.advanceMs(60_000);
    assertFalse(told.isOutdatedBy(FURTHER, REPLICAS));
  }
}
