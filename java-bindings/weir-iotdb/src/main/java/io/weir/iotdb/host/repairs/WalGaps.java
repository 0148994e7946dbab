package io.weir.iotdb.host.repairs;

import io.weir.LossCause;
import io.weir.iotdb.consensus.Gaps;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.LossSeams;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.Positions.PositionView;
import io.weir.iotdb.host.consensus.Positions.StampView;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Wal;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.host.consensus.Writers;
import io.weir.iotdb.ops.report.HostReport;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Weave;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;
import net.bytebuddy.asm.Advice;

/**
 * Counts what a node's WAL lacks when it starts to lead.
 *
 * <p>A queue that starts, or takes over, goes on from the oldest entry that it finds, without a
 * word. Retention may have taken owed entries while it did not lead, and a migrated replica never
 * had them. Nothing can bring them back, so they are counted as lost.
 */
public final class WalGaps extends Repair {
  /** By then the node has also heard from the other replicas how much each has written. */
  private static final int SETTLED_LOOKS = 3;

  /** Used by the upkeep's thread alone. */
  private final Map<QueueView, Gaps> gapsByQueue = new WeakHashMap<>();

  /** {@code ConsensusPrefetchingQueue}. */
  public interface AuditedView {
    @Calls("createSubscriptionWALIterator")
    Iterator<?> weirReadWal(long fromIndex);

    /** Null once it has been checked. */
    @Keeps("weirTakeover")
    Takeover weirTakeover();

    @Keeps("weirTakeover")
    void weirTakeover(Takeover takeover);
  }

  /** A queue's start from committed progress. */
  public static final class Takeover {
    /** What the queue has read since, and the WAL may have let go. */
    public final FirstEntries read = new FirstEntries();

    private final Map<?, ?> progress;

    /** If so, its own cursor shows what it skips of this node's entries. */
    private final boolean keptItsPlace;

    private int looks;

    private Takeover(Map<?, ?> progress, boolean keptItsPlace) {
      this.progress = new HashMap<>(progress);
      this.keptItsPlace = keptItsPlace;
    }
  }

  public WalGaps() {
    super("wal-gaps", ConsensusBroker.NAME, CrashedWal.NAME, HostReport.LOSSES);
  }

  /** No release is known to be without it. */
  @Override
  boolean hasFault(HostClasses host) {
    return true;
  }

  @Override
  public void describe(Weave weave) {
    weave.uses(WalGaps.class);
    Positions.describe(weave);
    Stamps.describe(weave);
    Writers.describe(weave);
    WalSync.describe(weave);
    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(AuditedView.class)
        .advise("installRecoveryWriterProgress", 1, TakesOver.class)
        .advise("applySeekResetUnderWriteLock", 1, Sought.class)
        .advise("markMaterializedProgress", 1, HasRead.class);
    weave.prepare(() -> Hooks.get().addUpkeep(this::tend));
  }

  public static void takesOver(Object host, Map<?, ?> progress) {
    QueueView queue = (QueueView) host;
    if (!Positions.byNode(progress, PositionView::getLocalSeq).isEmpty()) {
      ((AuditedView) host).weirTakeover(new Takeover(progress, queue.weirAwake()));
      if (!queue.weirAwake()) {
        LossSeams.sought(host);
      }
    }
  }

  private void tend(QueueView queue) {
    Takeover takeover = ((AuditedView) queue).weirTakeover();
    if (takeover == null || !queue.isActive() || !queue.weirAwake()) {
      return;
    }
    // Also at once, since a commit soon hides the gap from the next leader.
    if (takeover.looks == 0 || takeover.looks == SETTLED_LOOKS - 1) {
      check(queue, takeover);
    }
    if (++takeover.looks == SETTLED_LOOKS
        && takeover.equals(((AuditedView) queue).weirTakeover())) {
      ((AuditedView) queue).weirTakeover(null);
    }
  }

  private void check(QueueView queue, Takeover takeover) {
    // Before the WAL is synced, so that it has each of these entries that it ever had.
    Stamps stamps = new Stamps(queue.weirRegionId());
    Map<Integer, Long> first = new HashMap<>();
    for (Map<Integer, Long> last : Arrays.asList(stamps.lastEntries(), Writers.applied(queue))) {
      last.forEach((node, entry) -> first.merge(node, entry + 1, Math::max));
    }
    WalSync.await(queue.weirWal());
    StampView oldest =
        read(queue, entries -> entries.hasNext() ? (StampView) entries.next() : null);
    Map.Entry<Integer, Long> newestCommit =
        Collections.max(
            Positions.byNode(takeover.progress, PositionView::getPhysicalTime).entrySet(),
            Map.Entry.comparingByValue());
    if (oldest != null && oldest.getPhysicalTime() <= newestCommit.getValue()) {
      return;
    }

    first.put(DataNodeFacts.nodeId(), Wal.firstIndex(queue.weirWal()));
    read(queue, WalGaps::firsts).lower(first);
    takeover.read.lower(first);
    if (takeover.keptItsPlace) {
      first.remove(DataNodeFacts.nodeId());
    }
    Map<Integer, Long> committed = new HashMap<>();
    Positions.byNode(takeover.progress, PositionView::getLocalSeq)
        .forEach((writer, entry) -> committed.merge(CrashedWal.nodeOf(writer), entry, Math::max));
    int lastWriter = CrashedWal.nodeOf(newestCommit.getKey());
    Set<Integer> suspects =
        stamps.writersSince(lastWriter, committed.get(lastWriter), newestCommit.getValue());
    boolean cut = Wal.hasLostFiles(queue.weirWal());
    if (cut && oldest != null) {
      suspects.add(CrashedWal.nodeOf(oldest.getNodeId()));
    }
    long entries =
        gapsByQueue.computeIfAbsent(queue, key -> new Gaps()).count(committed, first, suspects);
    if (entries > 0) {
      Hooks.get()
          .lost(queue, cut ? LossCause.RETENTION : LossCause.MIGRATION, OptionalLong.of(entries));
    }
  }

  private static FirstEntries firsts(Iterator<?> entries) {
    FirstEntries firsts = new FirstEntries();
    entries.forEachRemaining(firsts::note);
    return firsts;
  }

  @SuppressWarnings("try") // The same object is read as an iterator.
  private static <T> T read(QueueView queue, Function<Iterator<?>, T> reading) {
    Iterator<?> entries = ((AuditedView) queue).weirReadWal(Long.MIN_VALUE);
    try (Closeable file = (Closeable) entries) {
      return reading.apply(entries);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static final class TakesOver {
    private TakesOver() {}

    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object queue,
        @Advice.FieldValue("recoveryWriterProgressByWriter") Map<?, ?> progress) {
      takesOver(queue, progress);
    }
  }

  /** A seek asks for what the WAL still has, and no more. */
  static final class Sought {
    private Sought() {}

    @Advice.OnMethodExit
    static void exit(@Advice.This Object queue) {
      ((AuditedView) queue).weirTakeover(null);
    }
  }

  static final class HasRead {
    private HasRead() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object queue, @Advice.Argument(0) Object entry) {
      Takeover takeover = ((AuditedView) queue).weirTakeover();
      if (takeover != null) {
        takeover.read.note(entry);
      }
    }
  }
}
