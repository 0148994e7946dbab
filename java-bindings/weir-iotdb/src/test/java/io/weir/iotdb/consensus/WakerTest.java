package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.weir.iotdb.broker.Poll;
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
    queue.nextIndex = 100;
  }

  @Test
  void committedProgressGoesBeforeTheClientsPosition() {
    queue.resumes = true;
    assertEquals(event, waker.wake(poll));
    assertNull(queue.startedAt);
  }

  @Test
  void theClientsPositionServesWhenNothingIsCommitted() {
    assertEquals(event, waker.wake(poll));
    assertEquals(POLLED, queue.startedAt);
  }

  @Test
  void aQueueAtTheStartOfItsWalNeedsNoPosition() {
    queue.nextIndex = queue.firstIndex();
    assertEquals(event, waker.wake(poll));
    assertNull(queue.startedAt);
  }

  @Test
  void anUnreadableWalIsNotSkippedButTriedAgainAfterAPause() {
    queue.resumes = true;
    queue.walUnreadable = true;
    assertNull(waker.wake(poll));
    queue.walUnreadable = false;
    assertNull(waker.wake(poll));
    nowNanos += Waker.PAUSE_NANOS;
    assertEquals(event, waker.wake(poll));
  }
}
