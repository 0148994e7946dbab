package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.apache.iotdb.db.queryengine.plan.planner.plan.node.write.InsertNode;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;
import org.apache.iotdb.db.subscription.broker.consensus.PrefetchRoundResult;
import org.apache.iotdb.rpc.subscription.payload.poll.RegionProgress;
import org.apache.iotdb.rpc.subscription.payload.poll.WriterId;

/** Gives each consensus queue its {@link Filler}, and has it ask that before it reads the WAL. */
@SuppressWarnings("UnusedVariable") // Advice sets a result or an argument by assigning to it.
public final class QueueSeams {
  /** A filler wakes its queue when it has news. This is for memory that others set free. */
  private static final long REST_MS = 100;

  /** Set when this thread has failed to decode a WAL entry, which the host only logs. */
  private final ThreadLocal<Boolean> undecoded = ThreadLocal.withInitial(() -> false);

  private final Fillers fillers;

  QueueSeams(Fillers fillers) {
    this.fillers = fillers;
  }

  void describe(Weave weave) {
    weave.wire(this);
    weave
        .on(Names.CONSENSUS + "ConsensusLogToTabletConverter")
        .implement(Selection.ConverterView.class);
    weave.on(Names.WAL + "buffer.WALEntry").advise("deserializeForConsensus", 1, Decoded.class);
    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(HostQueue.View.class)
        .advise("<init>", 12, Created.class)
        .advise("drivePrefetchOnceUnderReadLock", 0, Round.class)
        .advise("prepareEntry", 1, Entry.class)
        .filterCall("prepareEntry", 1, "deserializeToInsertNode", QueueSeams.class, "unlessTorn")
        .filterCall("poll", 2, "getAndSet", QueueSeams.class, "noWalError")
        .replace("getRequiredRetainedMinVersionId", 0, Needed.class)
        .advise("installRecoveryWriterProgress", 1, Resumed.class)
        .advise("computeTailRegionProgress", 0, Tail.class)
        .advise("seekToResolvedPosition", 3, Seek.class)
        .advise("applySeekResetUnderWriteLock", 1, Sought.class);
  }

  private static Filler fillerOf(Object queue) {
    return (Filler) ((QueueView) queue).weirFilling();
  }

  public void created(ConsensusPrefetchingQueue host) {
    QueueView queue = (QueueView) host;
    WalLog log = ((WalLog.View) queue.weirWal()).weirLog();
    queue.weirFilling(fillers.add(host, log));
  }

  /** Null if the host's round is to run. */
  public static PrefetchRoundResult round(Object queue) {
    Filler filler = fillerOf(queue);
    // A write can wake the queue while it is still being made.
    return filler != null && filler.drive() ? null : PrefetchRoundResult.rescheduleAfter(REST_MS);
  }

  public boolean holds(Object queue, IndexedConsensusRequest entry) {
    undecoded.set(false);
    return !fillerOf(queue)
        .admits(
            entry.getNodeId(), new Position(entry.getPhysicalTime(), entry.getProgressLocalSeq()));
  }

  public void undecoded() {
    undecoded.set(true);
  }

  /** The host would deliver the parts of a write that it can decode, and commit the rest unread. */
  public InsertNode unlessTorn(InsertNode write, Object queue) {
    if (undecoded.get()) {
      fillerOf(queue).cannotDecode();
      return null;
    }
    return write;
  }

  public void prepared(Object queue, boolean held) {
    if (held || undecoded.get()) {
      ((HostQueue.View) queue).weirAwaitBytes(1);
    }
  }

  /** The host would fail a consumer with the news of a damaged file, though no row is lost. */
  public static Object noWalError(Object error, Object queue) {
    return null;
  }

  /** The queue is asked while it is still being made. */
  public static long firstNeededFile(Object queue) {
    Filler filler = fillerOf(queue);
    return filler == null ? 0 : filler.firstNeededFile();
  }

  /** The host reads the whole WAL once for each writer that it resumes. */
  public static void dropMarks(Map<WriterId, ?> writers) {
    writers.keySet().removeIf(writer -> Marks.isMark(writer.getNodeId()));
  }

  public static RegionProgress atEnd(Object host, RegionProgress tail) {
    HostQueue queue = fillerOf(host).queue();
    return Positions.write(
        Starts.atEnd(queue, Positions.read(tail)), queue.host.getConsensusGroupId());
  }

  public static RegionProgress atSeek(Object queue, RegionProgress target, String reason) {
    Filler filler = fillerOf(queue);
    return reason.equals(HostQueue.OWN_SEEK)
        ? target
        : Positions.write(
            Starts.atSeek(filler, Positions.read(target), reason),
            filler.queue().host.getConsensusGroupId());
  }

  public static void sought(Object queue) {
    fillerOf(queue).sought();
    fillerOf(queue).queue().tellRetention();
  }

  static final class Created {
    @Advice.OnMethodExit
    static void exit(@Advice.This ConsensusPrefetchingQueue queue) {
      Wired.get(QueueSeams.class).created(queue);
    }
  }

  static final class Round {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static PrefetchRoundResult enter(@Advice.This Object queue) {
      return round(queue);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Enter PrefetchRoundResult own,
        @Advice.Return(readOnly = false) PrefetchRoundResult result) {
      if (own != null) {
        result = own;
      }
    }
  }

  static final class Entry {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.This Object queue, @Advice.Argument(0) IndexedConsensusRequest entry) {
      return Wired.get(QueueSeams.class).holds(queue, entry);
    }

    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue, @Advice.Enter boolean held) {
      Wired.get(QueueSeams.class).prepared(queue, held);
    }
  }

  static final class Decoded {
    @Advice.OnMethodExit(onThrowable = Exception.class)
    static void exit(@Advice.Thrown Throwable fault) {
      if (fault != null) {
        Wired.get(QueueSeams.class).undecoded();
      }
    }
  }

  static final class Needed {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue, @Advice.Return(readOnly = false) long version) {
      version = firstNeededFile(queue);
    }
  }

  static final class Resumed {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("recoveryWriterProgressByWriter") Map<WriterId, ?> writers) {
      dropMarks(writers);
    }
  }

  static final class Tail {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object queue, @Advice.Return(readOnly = false) RegionProgress tail) {
      tail = atEnd(queue, tail);
    }
  }

  static final class Seek {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Object queue,
        @Advice.Argument(value = 1, readOnly = false) RegionProgress target,
        @Advice.Argument(2) String reason) {
      target = atSeek(queue, target, reason);
    }
  }

  static final class Sought {
    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue) {
      sought(queue);
    }
  }
}
