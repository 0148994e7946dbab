package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.host.consensus.Writers;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Writes;
import java.util.concurrent.TimeUnit;
import net.bytebuddy.asm.Advice;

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
    private final long sinceNanos = System.nanoTime();
    private boolean synced;

    Awaited(long entry) {
      this.entry = entry;
    }
  }

  public AbsentEntries() {
    super("absent-entries", ConsensusBroker.NAME);
  }

  @Override
  boolean hasFault(HostClasses host) {
    return host.has(Names.CONSENSUS_QUEUE, READ);
  }

  @Override
  public void describe(Weave weave) {
    Writers.describe(weave);
    WalSync.describe(weave);
    weave.on(Names.CONSENSUS_QUEUE).advise(READ, 4, HasRead.class);
    weave.on(Names.CONSENSUS_QUEUE + "$WriterReplayState").implement(ReplayView.class);
  }

  public static void hasRead(Object host, int writer, Object state) {
    QueueView queue = (QueueView) host;
    ReplayView replay = (ReplayView) state;
    if (!replay.weirAtEnd()) {
      return;
    }
    Awaited awaited = replay.weirAwaited();
    if (awaited == null || awaited.entry <= replay.weirLastRead()) {
      long applied = Writers.applied(queue).getOrDefault(writer, 0L);
      replay.weirAwaited(applied > replay.weirLastRead() ? new Awaited(applied) : null);
    } else if (awaited.synced) {
      replay.weirLastRead(awaited.entry);
    } else if (System.nanoTime() - awaited.sinceNanos >= PATIENCE_NANOS) {
      WalSync.await(queue.weirWal());
      awaited.synced = true;
      // Only an end that is reached from now on shows that the entry is absent.
      replay.weirAtEnd(false);
    }
  }

  static final class HasRead {
    private HasRead() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object queue,
        @Advice.Argument(0) int writer,
        @Advice.Argument(1) Object state) {
      hasRead(queue, writer, state);
    }
  }
}
