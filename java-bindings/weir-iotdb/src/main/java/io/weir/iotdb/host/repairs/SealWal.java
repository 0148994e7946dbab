package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.Upkeep;
import io.weir.iotdb.host.consensus.Wal;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.Weave;
import java.io.File;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.storageengine.dataregion.wal.buffer.WALEntryType;
import org.apache.iotdb.db.storageengine.dataregion.wal.buffer.WALSignalEntry;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/**
 * Finishes a subscribed Region's open WAL file every few seconds, so that a crash repeats few rows.
 *
 * <p>Nothing ties the entries of a file that was open at a crash to the committed progress (see
 * {@link CrashedWal}), so all of them come again. The host keeps a file open until it has 30 MB.
 *
 * <p>This is the only roll that a subscription causes. It comes between two writes, where the
 * replicas cannot tell it from none.
 */
public final class SealWal extends Repair implements Upkeep.Step {
  /** As often as the host tells the other replicas its progress. */
  private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** The more files, the larger the next must be. 512 MB then take at most about 1,000 files. */
  private static final long BYTES_PER_FILE = 1024;

  /** A write that takes longer must not hold up the upkeep of other Regions. */
  private static final long LONGEST_WAIT_MS = 500;

  /** Used by the upkeep's thread alone. */
  private final Map<Object, Long> lookedNanosByWal = new WeakHashMap<>();

  private final Upkeep upkeep;
  private final Clock clock;

  public SealWal(Upkeep upkeep, Clock clock) {
    super("seal-wal", ConsensusBroker.NAME);
    this.upkeep = upkeep;
    this.clock = clock;
  }

  @Override
  public void describe(Weave weave) {
    WalSync.describe(weave);
    upkeep.add(weave, this);
  }

  @Override
  public void tend(ConsensusPrefetchingQueue queue) {
    ConsensusReqReader wal = QueueView.of(queue).weirWal();
    if (isDue(wal, () -> Wal.files(wal))) {
      rollBetweenWrites(queue);
    }
  }

  /** The queues of all subscriptions to a Region share its WAL, and so the period. */
  boolean isDue(Object wal, Supplier<File[]> filesOfWal) {
    long now = clock.nanos();
    if (now - lookedNanosByWal.computeIfAbsent(wal, first -> now) < PERIOD_NANOS) {
      return false;
    }
    lookedNanosByWal.put(wal, now);
    File[] files = filesOfWal.get();
    return files.length > 0 && files[files.length - 1].length() >= BYTES_PER_FILE * files.length;
  }

  /** The WAL takes its entries in turn, so the writers wait only until the signal is queued. */
  private static void rollBetweenWrites(ConsensusPrefetchingQueue queue) {
    Lock writes = Replicas.writeLock(queue);
    try {
      if (!writes.tryLock(LONGEST_WAIT_MS, TimeUnit.MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return;
    }
    try {
      Roll.queueIn((WalSync.LogView) QueueView.of(queue).weirWal());
    } finally {
      writes.unlock();
    }
  }

  /** A class of its own, so that naming the seams loads none of the host's. */
  private static final class Roll {
    static void queueIn(WalSync.LogView log) {
      log.weirQueue(new WALSignalEntry(WALEntryType.ROLL_WAL_LOG_WRITER_SIGNAL));
    }
  }
}
