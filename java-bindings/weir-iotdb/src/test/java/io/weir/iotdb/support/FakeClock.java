package io.weir.iotdb.support;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when it is told to. */
public final class FakeClock implements Clock {
  /** The two times lie far apart, so that code which mixes them up fails. */
  private static final long FIRST_WALL_MS = 1_700_000_000_000L;

  private final AtomicLong elapsedMs = new AtomicLong();

  public void advanceMs(long ms) {
    elapsedMs.addAndGet(ms);
  }

  @Override
  public long nanos() {
    return TimeUnit.MILLISECONDS.toNanos(elapsedMs.get());
  }

  @Override
  public long wallMs() {
    return FIRST_WALL_MS + elapsedMs.get();
  }
}
