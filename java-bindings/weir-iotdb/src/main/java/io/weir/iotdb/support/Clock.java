package io.weir.iotdb.support;

import java.util.concurrent.TimeUnit;

/** The agent's time. Each part is handed the one clock, so that a test can hand it another. */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        @Override
        public long nanos() {
          return System.nanoTime();
        }

        @Override
        public long wallMs() {
          return System.currentTimeMillis();
        }
      };

  /** Monotonic time. Only the difference of two readings means anything. */
  long nanos();

  /** Milliseconds since 1970. It can jump either way. */
  long wallMs();

  /** Monotonic time in milliseconds. */
  default long monotonicMs() {
    return TimeUnit.NANOSECONDS.toMillis(nanos());
  }

  /** The time since an earlier reading of {@link #nanos}. */
  default long nanosSince(long earlierNanos) {
    return nanos() - earlierNanos;
  }
}
