package io.weir.iotdb.host.backfill;

import com.sun.management.OperatingSystemMXBean;
import io.weir.iotdb.backfill.Duty;
import io.weir.iotdb.support.Clock;
import java.lang.management.ManagementFactory;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.iotdb.consensus.iot.IoTConsensus;
import org.apache.iotdb.db.consensus.DataRegionConsensusImpl;

/** Has backfill give way to the node's writes. Only its one reading thread uses this. */
final class Pace {
  /** So that a rest ends soon after the writes do. */
  private static final long LONGEST_REST_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Duty duty = new Duty();
  private final Clock clock;
  private long lookedNanos;
  private long writesSeen;

  Pace(Clock clock) {
    this.clock = clock;
    this.lookedNanos = clock.nanos();
  }

  void restAfter(long stepNanos) {
    if (clock.nanosSince(lookedNanos) >= LOOK_NANOS) {
      lookedNanos = clock.nanos();
      long before = writesSeen;
      writesSeen = writes();
      OperatingSystemMXBean machine =
          ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
      duty.look(writesSeen != before, machine.getSystemCpuLoad(), machine.getAvailableProcessors());
    }
    try {
      TimeUnit.NANOSECONDS.sleep(Math.min(LONGEST_REST_NANOS, duty.restAfter(stepNanos)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** A count that rises with each write to any of the node's replicas. */
  private static long writes() {
    IoTConsensus replicas = (IoTConsensus) DataRegionConsensusImpl.getInstance();
    return replicas.getAllConsensusGroupIds().stream()
        .map(replicas::getImpl)
        .filter(Objects::nonNull)
        .flatMap(
            one -> one.getWriterSafeFrontierTracker().snapshotSafeFrontiers().values().stream())
        .mapToLong(write -> write.getLocalSeq())
        .sum();
  }
}
