package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How a dormant queue starts. */
class WakerTest {
  private final MemoryQueue queue = new MemoryQueue("r");
  private final Object event = queue.add(1);
  private long nowNanos;
  private final Waker waker = new Waker(queue, "r", () -> nowNanos);

  @BeforeEach
  void sleep() {
    queue.dormant = true;
  }

  @Test
  void anUnreadableWalIsNotSkippedButTriedAgainAfterAPause() {
    queue.walUnreadable = true;
    assertNull(waker.wake("a"));
    queue.walUnreadable = false;
    assertNull(waker.wake("a"));
    nowNanos += Waker.PAUSE_NANOS;
    assertEquals(event, waker.wake("a"));
  }
}
