package io.weir.iotdb.ops.report;

import io.weir.ConsumerStatus;
import io.weir.QueueStatus;
import io.weir.Reason;
import java.util.List;
import java.util.Optional;

/**
 * Why a consumer of topics that are split by device has nothing to do. The metrics give each by its
 * position, and a later one says more.
 */
public enum Idleness {
  /** No rows wait for a consumer. */
  KEEPING_UP,
  /** Rows wait, but none of their devices is free. */
  DEVICES_HELD,
  /** The same, and there are fewer such devices than consumers. */
  FEW_DEVICES;

  /** What the Regions of a topic that is split by device have, taken together. */
  static final class Work {
    private final long waitingEvents;
    private final long devices;
    private final long consumers;

    Work(List<QueueStatus> queues, long consumers) {
      this.waitingEvents = queues.stream().mapToLong(QueueStatus::ready).sum();
      this.devices = queues.stream().mapToLong(QueueStatus::keys).sum();
      this.consumers = consumers;
    }

    private Idleness cause() {
      if (waitingEvents == 0) {
        return KEEPING_UP;
      }
      return devices < consumers ? FEW_DEVICES : DEVICES_HELD;
    }
  }

  private static boolean foundNothing(Reason reason) {
    return reason == Reason.OWNS_NOTHING
        || reason == Reason.CAUGHT_UP
        || reason == Reason.KEYS_HELD;
  }

  /** Empty if it has work, or its last poll gives another reason. */
  static Optional<Idleness> of(ConsumerStatus consumer, List<Work> topics) {
    boolean isIdle =
        consumer.live()
            && consumer.leased() == 0
            && consumer.lastReason().filter(Idleness::foundNothing).isPresent();
    return topics.stream().filter(any -> isIdle).map(Work::cause).max(Enum::compareTo);
  }
}
