package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.weir.iotdb.support.FakeClock;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How a dormant queue starts. */
class QueueStarterTest {
  private final MemoryQueue queue = new MemoryQueue("r", () -> {});
  private final FakeClock clock = new FakeClock();
  private final QueueStarter starter = new QueueStarter(queue, "r", clock);

  @BeforeEach
  void sleep() {
    queue.write("d");
    queue.dormant = true;
  }

  @Test
  void anUnreadableWalIsNotSkippedButTriedAgainAfterAPause() {
    queue.walUnreadable = true;
    assertNull(starter.start());
    queue.walUnreadable = false;
    assertNull(starter.start());
    clock.advanceMs(QueueStarter.PAUSE_MS);
    assertNotNull(starter.start());
  }
}
