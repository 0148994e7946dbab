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
import io.weir.iotdb.weave.Reads;
import io.weir.iotdb.weave.Weave;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Function;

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
    weave.on(Names.CONSENSUS_QUEUE).implement(AuditedView.class);
    weave.prepare(() -> Hooks.get().addUpkeep(this::tend));
  }

  private void tend(QueueView queue) {
    Audit audit = auditByQueue.computeIfAbsent(queue, first -> new Audit());
    if (!queue.isActive() || !queue.weirAwake()) {
      audit.looksAsLeader = 0;
    } else if (audit.looksAsLeader < SETTLED_LOOKS && ++audit.looksAsLeader == SETTLED_LOOKS) {
      check(queue, audit);
      audit.hasLed = true;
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
    applied.remove(DataNodeFacts.nodeId());
    Wal.seal(queue.weirWal());
    StampView oldest =
        read(queue, entries -> entries.hasNext() ? (StampView) entries.next() : null);
    long committedMs =
        Collections.max(Positions.byNode(progress, PositionView::getPhysicalTime).values());
    if (cut && oldest != null && oldest.getPhysicalTime() < committedMs) {
      return;
    }
    Map<Integer, Long> first = read(queue, entries -> firstOfEach(entries, applied));
    if (!audit.hasLed) {
      // Once it has led, the queue's own cursor shows what it skips.
      first.put(DataNodeFacts.nodeId(), Wal.firstIndex(queue.weirWal()));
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

  /**
   * Of each other node, the first entry here. Entries that a crash has left nameless may be its.
   */
  private static Map<Integer, Long> firstOfEach(Iterator<?> entries, Map<Integer, Long> applied) {
    Map<Integer, Long> first = new HashMap<>();
    long nameless = 0;
    while (entries.hasNext()) {
      StampView entry = (StampView) entries.next();
      int node = CrashedWal.nodeOf(entry.getNodeId());
      if (node < 0) {
        nameless++;
      } else if (node != DataNodeFacts.nodeId()) {
        first.putIfAbsent(node, entry.getProgressLocalSeq() - nameless);
      }
    }
    for (Map.Entry<Integer, Long> last : applied.entrySet()) {
      first.putIfAbsent(last.getKey(), last.getValue() + 1 - nameless);
    }
    return first;
  }

  private static <T> T read(QueueView queue, Function<Iterator<?>, T> reading) {
    Iterator<?> entries = ((AuditedView) queue).weirReadWal(Long.MIN_VALUE);
    try (Closeable file = (Closeable) entries) {
      return reading.apply(entries);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
