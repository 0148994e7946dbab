package io.weir.iotdb.host.backfill;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;

/** Has backfill give way to the node's writes. */
final class Pace {
  /** Below this load of the machine, writes find a free core. */
  private static final double BUSY = 0.5;

  /** Of a busy machine. Sending the rows costs about as much again as reading them. */
  private static final double SHARE = 0.03;

  private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final OperatingSystemMXBean machine =
      ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);

  private volatile long lastWrites;
  private volatile boolean contended;

  /** Takes a count that rises with the node's writes, about once a second. */
  void look(long writes) {
    contended = machine.getSystemCpuLoad() > BUSY && writes != lastWrites;
    lastWrites = writes;
  }

  void restAfter(long stepNanos) {
    if (contended) {
      double duty = Math.min(1, SHARE * machine.getAvailableProcessors());
      try {
        TimeUnit.NANOSECONDS.sleep(
            Math.min(LONGEST_REST_NANOS, (long) (stepNanos / duty) - stepNanos));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
