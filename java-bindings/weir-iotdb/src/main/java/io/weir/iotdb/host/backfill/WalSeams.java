package io.weir.iotdb.host.backfill;

import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.Weave;
import io.weir.iotdb.weave.Wired;
import java.io.File;
import net.bytebuddy.asm.Advice;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.consensus.iot.subscription.SubscriptionWalRetentionCalculator.SubscriptionRetentionBound;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;
import org.apache.iotdb.db.storageengine.dataregion.wal.utils.WALFileUtils;

/** Gives each WAL its {@link WalLog}, and has subscriptions' readers and retention follow that. */
@SuppressWarnings("UnusedVariable") // Advice sets a result by assigning to it.
public final class WalSeams {
  private static final String CALCULATOR =
      "org.apache.iotdb.consensus.iot.subscription.SubscriptionWalRetentionCalculator";

  /** {@code SubscriptionRetentionBound}. */
  public interface BoundView {
    @Calls("of")
    SubscriptionRetentionBound weirOf(long lastFreeIndex, long firstKeptVersion);
  }

  private WalSeams() {}

  static void describe(Weave weave) {
    weave.on(Names.WAL_NODE).implement(WalLog.View.class).advise("<init>", 4, Opened.class);
    weave
        .on(Names.WAL_ITERATOR)
        .advise("shouldSkipWalFile", 2, Hidden.class)
        .advise("recordSkippedBrokenWalFile", 5, Skipped.class)
        .advise("markIncompleteScan", 2, Stuck.class)
        .advise("advance", 1, Threw.class);
    weave.on(CALCULATOR).advise("calculate", 2, Retention.class);
    weave.on(CALCULATOR + "$SubscriptionRetentionBound").implement(BoundView.class);
  }

  private static WalLog logOf(Object wal) {
    return ((WalLog.View) wal).weirLog();
  }

  public static boolean hides(WALNode wal, long version) {
    return wal != null && logOf(wal).hides(version);
  }

  public static void skipped(WALNode wal, long version, Throwable cause) {
    if (wal != null) {
      logOf(wal).damaged(version, cause);
    }
  }

  public static void stuck(WALNode wal, File file, Throwable cause) {
    if (wal != null && file != null && cause != null) {
      logOf(wal).troubled(WALFileUtils.parseVersionId(file.getName()), cause);
    }
  }

  /** The bound goes before a topic's own retention, too. */
  public static SubscriptionRetentionBound bounded(
      ConsensusReqReader wal, SubscriptionRetentionBound wanted) {
    WalLog log = wal instanceof WalLog.View ? logOf(wal) : null;
    return log == null || log.floor() <= wanted.getRetainedMinVersionId()
        ? wanted
        : ((BoundView) (Object) wanted)
            .weirOf(
                Math.max(wanted.getSafelyDeletedSearchIndex(), log.indexBeforeFloor()),
                log.floor());
  }

  static final class Opened {
    @Advice.OnMethodExit
    static void exit(@Advice.This WALNode wal) {
      ((WalLog.View) wal).weirLog(Wired.get(Fillers.class).newLog(wal));
    }
  }

  static final class Hidden {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("liveWalNode") WALNode wal,
        @Advice.Argument(1) long version,
        @Advice.Return(readOnly = false) boolean skip) {
      skip = skip || hides(wal, version);
    }
  }

  static final class Skipped {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("liveWalNode") WALNode wal,
        @Advice.Argument(0) long version,
        @Advice.Argument(2) Throwable cause) {
      skipped(wal, version, cause);
    }
  }

  static final class Stuck {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("liveWalNode") WALNode wal,
        @Advice.FieldValue("currentReaderFile") File file,
        @Advice.Argument(1) Throwable cause) {
      stuck(wal, file, cause);
    }
  }

  /** Damaged bytes can also make the reader throw anything, and then miss an entry. */
  static final class Threw {
    @Advice.OnMethodExit(onThrowable = RuntimeException.class)
    static void exit(
        @Advice.FieldValue("liveWalNode") WALNode wal,
        @Advice.FieldValue("currentReaderVersionId") long version,
        @Advice.Thrown Throwable cause) {
      if (cause != null && version >= 0) {
        skipped(wal, version, cause);
      }
    }
  }

  static final class Retention {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("consensusReqReader") ConsensusReqReader wal,
        @Advice.Return(readOnly = false) SubscriptionRetentionBound bound) {
      bound = bounded(wal, bound);
    }
  }
}
