package io.weir.iotdb.broker;

import io.weir.PollRequest;
import java.util.concurrent.TimeUnit;

/** One poll of one consumer. It is the context of the {@link PollRequest}. */
public final class Poll {
  private final String consumer;
  private final long frameBytes;
  private final long timeoutMs;
  private final long startNanos = System.nanoTime();

  public Poll(String consumer, long frameBytes, long timeoutMs) {
    this.consumer = consumer;
    this.frameBytes = frameBytes;
    this.timeoutMs = timeoutMs;
  }

  public String consumer() {
    return consumer;
  }

  /** The largest response that the client can read. */
  public long frameBytes() {
    return frameBytes;
  }

  public long elapsedMs() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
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
