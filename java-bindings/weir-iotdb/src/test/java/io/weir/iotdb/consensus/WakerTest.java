package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.weir.iotdb.broker.Poll;
import java.util.Arrays;
import java.util.Collections;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Where a dormant queue starts. */
class WakerTest {
  private static final String POLLED = "the client's polled position";

  private final MemoryQueue queue = new MemoryQueue("r");
  private final Object event = queue.add(1);
  private final Poll poll = new Poll("a", Collections.singletonMap("r", POLLED), 1 << 20, 1000);
  private long nowNanos;
  private final Waker waker = new Waker(queue, "r", () -> nowNanos);

  @BeforeEach
  void sleep() {
    queue.dormant = true;
  }

  @Test
  void committedProgressGoesBeforeTheClientsPosition() {
    queue.committedProgress = true;
    assertEquals(event, waker.wake(poll));
    assertEquals(Collections.singletonList(null), queue.wakePositions);
  }

  @Test
  void theClientsPositionServesWhenNothingIsCommitted() {
    assertEquals(event, waker.wake(poll));
    assertEquals(Collections.singletonList(POLLED), queue.wakePositions);
  }

  @Test
  void theClientsPositionServesWhenTheCommittedOneIsNotInTheWal() {
    queue.committedProgress = true;
    queue.unreachablePositions.add(null);
    assertEquals(event, waker.wake(poll));
    assertEquals(Arrays.asList(null, POLLED), queue.wakePositions);
  }

  @Test
  void aQueueThatCannotStartIsTriedAgainAfterAPause() {
    queue.unreachablePositions.add(POLLED);
    assertNull(waker.wake(poll));
    queue.unreachablePositions.clear();
    assertNull(waker.wake(poll));
    nowNanos += Waker.PAUSE_NANOS;
    assertEquals(event, waker.wake(poll));
  }
}
