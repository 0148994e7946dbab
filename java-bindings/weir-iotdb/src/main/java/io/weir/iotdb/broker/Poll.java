package io.weir.iotdb.broker;

import io.weir.PollRequest;
import io.weir.iotdb.support.Clock;

/** One poll of one consumer. It is the context of the {@link PollRequest}. */
public final class Poll {
  private final String consumer;
  private final long frameBytes;
  private final long timeoutMs;
  private final Clock clock;
  private final long startMs;

  public Poll(String consumer, long frameBytes, long timeoutMs, Clock clock) {
    this.consumer = consumer;
    this.frameBytes = frameBytes;
    this.timeoutMs = timeoutMs;
    this.clock = clock;
    this.startMs = clock.monotonicMs();
  }

  public String consumer() {
    return consumer;
  }

  /** The largest response that the client can read. */
  public long frameBytes() {
    return frameBytes;
  }

  public long elapsedMs() {
    return clock.monotonicMs() - startMs;
  }

  /** The other half of the client's time is for it to read the response. */
  public boolean isHalfOver() {
    return elapsedMs() >= remainingMs();
  }

  /** How much longer the client waits. */
  public long remainingMs() {
    return Math.max(0, timeoutMs - elapsedMs());
  }
}
