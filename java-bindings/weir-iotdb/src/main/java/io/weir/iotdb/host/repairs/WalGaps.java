package io.weir.iotdb.host.repairs;

import io.weir.LossCause;
import io.weir.iotdb.consensus.Gaps;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Names;
import io.weir.iotdb.host.consensus.ConsensusBroker;
import io.weir.iotdb.host.consensus.Hooks;
import io.weir.iotdb.host.consensus.Positions;
import io.weir.iotdb.host.consensus.Positions.PositionView;
import io.weir.iotdb.host.consensus.Positions.StampView;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.Views.QueueView;
import io.weir.iotdb.host.consensus.Wal;
import io.weir.iotdb.host.consensus.Writers;
import io.weir.iotdb.weave.Calls;
import io.weir.iotdb.weave.HostClasses;
import io.weir.iotdb.weave.Keeps;
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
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
  /** By then the node has heard which replicas are up, and how much each has written. */
  private static final int SETTLED_LOOKS = 3;

  /** Used by the upkeep's thread alone. */
  private final Map<QueueView, Audit> auditByQueue = new WeakHashMap<>();

  /** {@code ConsensusPrefetchingQueue}. */
  public interface AuditedView {
    @Reads("recoveryWriterProgressByWriter")
    Map<?, ?> weirProgressAtTakeover();

    @Calls("createSubscriptionWALIterator")
    Iterator<?> weirReadWal(long fromIndex);

    /** What the queue has read between a takeover and its check, and the WAL may have let go. */
    @Keeps("weirFirstRead")
    Firsts weirFirstRead();

    @Keeps("weirFirstRead")
    void weirFirstRead(Firsts firsts);
  }

  /** Each node's first entry in a stretch of the WAL. Nameless entries before it may be its too. */
  public static final class Firsts {
    private final Map<Integer, Long> byNode = new HashMap<>();
    private long nameless;

    public synchronized void note(Object request) {
      StampView entry = (StampView) request;
      int node = CrashedWal.nodeOf(entry.getNodeId());
      if (node < 0) {
        nameless++;
      } else {
        byNode.putIfAbsent(
            node, entry.getProgressLocalSeq() - (node == DataNodeFacts.nodeId() ? 0 : nameless));
      }
    }

    /**
     * Lowers each node's figure to its first entry here, or by the nameless ones if it has none.
     */
    synchronized void lower(Map<Integer, Long> first) {
      first.replaceAll(
          (node, entry) ->
              node == DataNodeFacts.nodeId() || byNode.containsKey(node)
                  ? entry
                  : entry - nameless);
      byNode.forEach((node, entry) -> first.merge(node, entry, Math::min));
    }
  }

  private static final class Audit {
    private final Gaps gaps = new Gaps();
    private int looksAsLeader;
    private boolean hasLed;
  }

  public WalGaps() {
    super("wal-gaps", ConsensusBroker.NAME, CrashedWal.NAME);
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
    Replicas.describe(weave);
    Writers.describe(weave);
    weave
        .on(Names.CONSENSUS_QUEUE)
        .implement(AuditedView.class)
        .advise("installRecoveryWriterProgress", 1, TakesOver.class)
        .advise("markMaterializedProgress", 1, HasRead.class);
    weave.prepare(() -> Hooks.get().addUpkeep(this::tend));
  }

  private void tend(QueueView queue) {
    Audit audit = auditByQueue.computeIfAbsent(queue, first -> new Audit());
    if (!queue.isActive() || !queue.weirAwake()) {
      audit.looksAsLeader = 0;
    } else if (audit.looksAsLeader < SETTLED_LOOKS && ++audit.looksAsLeader == SETTLED_LOOKS) {
      check(queue, audit);
      audit.hasLed = true;
      ((AuditedView) queue).weirFirstRead(null);
    }
  }

  private static void check(QueueView queue, Audit audit) {
    Map<?, ?> progress = new HashMap<>(((AuditedView) queue).weirProgressAtTakeover());
    boolean cut = Wal.hasLostFiles(queue.weirWal());
    // A leader that hands over in person counts what a migrated replica lacks.
    if (progress.isEmpty() || (!cut && Replicas.live(queue).containsAll(Replicas.of(queue)))) {
      return;
    }
    Map<Integer, Long> applied = Writers.applied(queue);

    Wal.seal(queue.weirWal());
    StampView oldest =
        read(queue, entries -> entries.hasNext() ? (StampView) entries.next() : null);
    long committedMs =
        Collections.max(Positions.byNode(progress, PositionView::getPhysicalTime).values());
    if (cut && oldest != null && oldest.getPhysicalTime() < committedMs) {
      return;
    }
    Map<Integer, Long> first = new HashMap<>();
    applied.forEach((node, last) -> first.put(node, last + 1));
    first.put(DataNodeFacts.nodeId(), Wal.firstIndex(queue.weirWal()));
    read(queue, WalGaps::firsts).lower(first);
    Optional.ofNullable(((AuditedView) queue).weirFirstRead()).ifPresent(read -> read.lower(first));
    if (audit.hasLed) {
      // The queue's own cursor shows what it skips of this node's entries.
      first.remove(DataNodeFacts.nodeId());
    }
    Map<Integer, Long> committed = new HashMap<>();
    Positions.byNode(progress, PositionView::getLocalSeq)
        .forEach((writer, entry) -> committed.merge(CrashedWal.nodeOf(writer), entry, Math::max));
    Set<Integer> suspects =
        cut && oldest != null
            ? Collections.singleton(CrashedWal.nodeOf(oldest.getNodeId()))
            : cut ? Collections.emptySet() : first.keySet();
    long entries = audit.gaps.count(committed, first, suspects);
    if (entries > 0) {
      Hooks.get()
          .lost(queue, cut ? LossCause.RETENTION : LossCause.MIGRATION, OptionalLong.of(entries));
    }
  }

  private static Firsts firsts(Iterator<?> entries) {
    Firsts firsts = new Firsts();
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
    static void exit(@Advice.This Object queue) {
      ((AuditedView) queue).weirFirstRead(new Firsts());
    }
  }

  static final class HasRead {
    private HasRead() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.This Object queue, @Advice.Argument(0) Object entry) {
      Firsts firsts = ((AuditedView) queue).weirFirstRead();
      if (firsts != null) {
        firsts.note(entry);
      }
    }
  }
}
