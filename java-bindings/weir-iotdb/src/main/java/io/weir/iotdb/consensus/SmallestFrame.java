package io.weir.iotdb.consensus;

import io.weir.iotdb.support.Clock;

/** The smallest frame among a topic's polls of the last minute or two. */
final class SmallestFrame {
  static final long PERIOD_MS = 60_000;

  private long periodBeganMs;
  private long ofPeriod = Long.MAX_VALUE;
  private long ofPeriodBefore = Long.MAX_VALUE;

  synchronized void note(long frameBytes, Clock clock) {
    long nowMs = clock.monotonicMs();
    if (ofPeriod == Long.MAX_VALUE || nowMs - periodBeganMs >= PERIOD_MS) {
      periodBeganMs = nowMs;
      ofPeriodBefore = ofPeriod;
      ofPeriod = frameBytes;
    }
    ofPeriod = Math.min(ofPeriod, frameBytes);
  }

  synchronized long bytes() {
    return Math.min(ofPeriod, ofPeriodBefore);
  }
}
