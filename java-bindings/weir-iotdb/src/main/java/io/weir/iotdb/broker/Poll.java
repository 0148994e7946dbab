package io.weir.iotdb.broker;

import io.weir.Budget;
import io.weir.iotdb.support.Clock;

/** One poll of one consumer. */
public final class Poll {
  private final String consumer;
  private final long frameBytes;
  private final long timeoutMs;
  private final Clock clock;
  private final long dueMs;

  public Poll(String consumer, long frameBytes, long timeoutMs, Clock clock) {
    this.consumer = consumer;
    this.frameBytes = frameBytes;
    this.timeoutMs = timeoutMs;
    this.clock = clock;
    this.dueMs = clock.monotonicMs() + budget(frameBytes).mostWaitMillis();
  }

  public String consumer() {
    return consumer;
  }

  /** The largest response that the client can read. */
  public long frameBytes() {
    return frameBytes;
  }

  /** A budget of that many bytes, within the client's frame and timeout. */
  Budget budget(long bytes) {
    return Budget.of(bytes).withHardLimit(frameBytes).withTimeoutMillis(timeoutMs);
  }

  /** Whether the client may be kept waiting no longer. */
  public boolean isDue() {
    return clock.monotonicMs() >= dueMs;
  }
}
