package io.weir.iotdb.broker;

import io.weir.Budget;
import io.weir.iotdb.support.Clock;
import java.util.HashSet;
import java.util.Set;

/** One poll of one consumer. */
public final class Poll {
  private final String consumer;
  private final long frameBytes;
  private final long timeoutMs;
  private final Clock clock;
  private final long beganMs;
  private final long mostWaitMs;
  private final Set<Topic> asked = new HashSet<>();

  public Poll(String consumer, long frameBytes, long timeoutMs, Clock clock) {
    this.consumer = consumer;
    this.frameBytes = frameBytes;
    this.timeoutMs = timeoutMs;
    this.clock = clock;
    this.beganMs = clock.monotonicMs();
    this.mostWaitMs = budget(frameBytes).mostWaitMillis();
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

  /** Whether this topic asks for the first time in this poll. */
  public boolean isFirstTo(Topic topic) {
    return asked.add(topic);
  }

  /** Whether the client may be kept waiting no longer. */
  public boolean isDue() {
    return elapsedMs() >= mostWaitMs;
  }

  public long elapsedMs() {
    return clock.monotonicMs() - beganMs;
  }
}
