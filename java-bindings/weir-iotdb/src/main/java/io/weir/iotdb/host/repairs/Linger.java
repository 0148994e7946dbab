package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Weave;
import java.util.concurrent.TimeUnit;

/**
 * Seals a Region's batch at once while its writes are few.
 *
 * <p>The host lets each batch linger for 50 ms, in case more entries come. That fills batches under
 * load, and otherwise only delays the one row that there is.
 */
public final class Linger extends Repair {
  private static final String DELAY = "getSubscriptionConsensusBatchMaxDelayInMs";

  /** With more entries than this in one linger time, batches linger as they do in stock. */
  private static final long FEW_ENTRIES = 8;

  /** {@code ConsensusPrefetchingQueue}. */
  public interface LingeringView {
    @Keeps("weirWriteRate")
    WriteRate weirWriteRate();

    @Keeps("weirWriteRate")
    void weirWriteRate(WriteRate rate);
  }

  /** One round runs at a time, so this needs no lock. */
  public static final class WriteRate {
    private final Clock clock;
    private long startNanos;
    private long indexAtStart;
    private boolean wasLow;

    WriteRate(Clock clock) {
      this.clock = clock;
      this.startNanos = clock.nanos();
    }

    boolean isLow(long index, int lingerMs) {
      long windowNanos = TimeUnit.MILLISECONDS.toNanos(Math.max(1, lingerMs));
      long nowNanos = clock.nanos();
      long elapsedNanos = nowNanos - startNanos;
      if (elapsedNanos >= windowNanos) {
        wasLow = index - indexAtStart <= FEW_ENTRIES * (elapsedNanos / windowNanos);
        startNanos = nowNanos;
        indexAtStart = index;
      }
      return wasLow && index - indexAtStart <= FEW_ENTRIES;
    }
  }

  private final Clock clock;

  public Linger(Clock clock) {
    super("linger", ConsensusBroker.NAME);
    this.clock = clock;
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);

    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(LingeringView.class)
        .filterCall("drivePrefetchOnceUnderReadLock", 0, DELAY, Linger.class, "delayMs");
  }

  /** A consumer that has events to fetch is not waiting for this one. */
  public int delayMs(int configuredMs, QueueView queue) {
    LingeringView lingering = (LingeringView) queue;
    if (lingering.weirWriteRate() == null) {
      lingering.weirWriteRate(new WriteRate(clock));
    }

    long index;
    try {
      index = queue.weirWal().getCurrentSearchIndex();
    } catch (RuntimeException e) {
      // It must not end the host's round. Reading the lag meets the same fault, and reports it.
      return configuredMs;
    }
    return lingering.weirWriteRate().isLow(index, configuredMs)
            && queue.weirReadyEvents().isEmpty()
            && queue.weirPendingEntries().size() <= FEW_ENTRIES
        ? 0
        : configuredMs;
  }
}
