package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.support.Clock;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import io.weir.iotdb.weave.Writes;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/**
 * Keeps a leader from waiting for entries that its WAL does not hold under their writer's name.
 *
 * <p>After a change of leader, a queue merges the writers' entries by time. It takes a writer for
 * caught up only when it has read that writer's last entry. If a crash has stripped the entry's
 * name, or it came with a migration, or retention took it, the Region delivers nothing more.
 *
 * <p>An entry that is awaited for a while is put on disk, if it exists. If the reader then comes to
 * the WAL's end without it, it counts as read.
 */
public final class AbsentEntries extends Repair {
  private static final String READ = "fillOrderedWriterHead";

  /** Longer than an entry usually takes to reach the disk. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** {@code ConsensusPrefetchingQueue.WriterReplayState}. Only the queue's prefetch uses it. */
  public interface ReplayView {
    @Reads("caughtUp")
    boolean weirAtEnd();

    @Writes("caughtUp")
    void weirAtEnd(boolean atEnd);

    @Reads("consumedLocalSeq")
    long weirLastRead();

    @Writes("consumedLocalSeq")
    void weirLastRead(long entry);

    @Keeps("weirAwaited")
    Awaited weirAwaited();

    @Keeps("weirAwaited")
    void weirAwaited(Awaited awaited);
  }

  /** An entry that the replica has applied and the queue has not read. */
  public static final class Awaited {
    private final long entry;
    private final long sinceNanos;
    private boolean synced;

    Awaited(long entry, long sinceNanos) {
      this.sinceNanos = sinceNanos;
      this.entry = entry;
    }
  }

  private final Clock clock;

  public AbsentEntries(Clock clock) {
    super("absent-entries", ConsensusBroker.NAME);
    this.clock = clock;
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.CONSENSUS_QUEUE, READ);
  }

  @Override
  public void describe(Weave weave) {
    weave.wire(this);
    WalSync.describe(weave);
    weave.on(Names.CONSENSUS_QUEUE).advise(READ, 4, HasRead.class);
    weave.on(Names.CONSENSUS_QUEUE + "$WriterReplayState").implement(ReplayView.class);
  }

  public void hasRead(ConsensusPrefetchingQueue queue, int writer, ReplayView replay) {
    lookForAbsent(
        replay,
        () ->
            Optional.ofNullable(Replicas.lastApplied(queue).get(writer))
                .map(last -> last.number)
                .orElse(0L),
        () -> WalSync.await(QueueView.of(queue).weirWal()));
  }

  void lookForAbsent(ReplayView replay, LongSupplier lastApplied, Runnable syncWal) {
    if (!replay.weirAtEnd()) {
      return;
    }
    Awaited awaited = replay.weirAwaited();
    if (awaited == null || awaited.entry <= replay.weirLastRead()) {
      long applied = lastApplied.getAsLong();
      replay.weirAwaited(
          applied > replay.weirLastRead() ? new Awaited(applied, clock.nanos()) : null);
    } else if (awaited.synced) {
      replay.weirLastRead(awaited.entry);
    } else if (clock.nanosSince(awaited.sinceNanos) >= PATIENCE_NANOS) {
      syncWal.run();
      awaited.synced = true;
      // Only an end that is reached from now on shows that the entry is absent.
      replay.weirAtEnd(false);
    }
  }

  static final class HasRead {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This ConsensusPrefetchingQueue queue,
        @Advice.Argument(0) int writer,
        @Advice.Argument(1) Object state) {
      Wired.get(AbsentEntries.class).hasRead(queue, writer, (ReplayView) state);
    }
  }
}
