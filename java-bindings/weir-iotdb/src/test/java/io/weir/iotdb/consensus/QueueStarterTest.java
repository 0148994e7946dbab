package io.weir.iotdb.consensus;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.weir.iotdb.broker.Poll;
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
    assertNull(starter.startFor(poll()));
    queue.walUnreadable = false;
    assertNull(starter.startFor(poll()));
    clock.advanceMs(QueueStarter.PAUSE_MS);
    assertNotNull(starter.startFor(poll()));
  }

  @Test
  void aPollThatHasSpentItsTimeOnOtherQueuesLeavesThisOneToTheNext() {
    Poll poll = poll();
    clock.advanceMs(QueueStarter.POLLS_SHARE_MS);
    assertNull(starter.startFor(poll));
    assertNotNull(starter.startFor(poll()));
  }

  private Poll poll() {
    return new Poll("a", 1 << 20, 60_000, clock);
  }
}
