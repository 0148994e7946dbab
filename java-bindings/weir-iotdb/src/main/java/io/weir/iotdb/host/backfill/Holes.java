package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.backfill.WalContents;
import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.replica.Gaps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * The numbers that a queue has found missing among a peer's entries. They may yet come, out of
 * order, and the queue would then take them for repeats.
 *
 * <p>So the queue waits at a hole until the peer has shown what became of it. If it has been
 * filled, a backfill delivers it. A queue that cannot wait goes on, but its progress stays behind.
 */
final class Holes {
  /** A peer repeats a batch after 20 s at most, and a replica holds it back for 10 s. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(45);

  private final HostQueue queue;
  private final Map<Integer, Hole> open = new HashMap<>();

  /** By node, the entry before which all holes are known to be empty. */
  private final Map<Integer, Long> checked = new HashMap<>();

  /** The numbers between two entries. */
  static final class Hole {
    private final long sinceNanos;
    private final int node;
    private final Position after;
    private long before;
    private boolean passed;

    private Hole(int node, Position after, long sinceNanos) {
      this.sinceNanos = sinceNanos;
      this.node = node;
      this.after = after;
    }

    boolean isFilledIn(WalContents wal) {
      return wal.hasNamedBetween(node, after.number, before);
    }

    private Position first() {
      return new Position(Math.max(1, after.timeMs), after.number + 1);
    }
  }

  Holes(HostQueue queue) {
    this.queue = queue;
  }

  /** Whether the queue may go from the one entry to the other now. */
  boolean mayGo(int node, Position last, Position next) {
    if (!Marks.isNode(node)
        || node == DataNodeFacts.nodeId()
        || next.number <= Math.max(last.number + 1, checked.getOrDefault(node, 0L))) {
      return true;
    }
    Hole hole = open.computeIfAbsent(node, key -> new Hole(node, last, queue.clock.nanos()));
    hole.before = Math.max(hole.before, next.number);
    if (isFinal(hole)
        || (Replicas.live(queue.host).contains(node)
            && queue.clock.nanosSince(hole.sinceNanos) < PATIENCE_NANOS)) {
      return false;
    }
    if (!hole.passed) {
      hole.passed = true;
      queue.owe(node, hole.first());
    }
    return true;
  }

  private boolean isFinal(Hole hole) {
    return queue.isFinal(hole.node, hole.before - 1);
  }

  /**
   * That progress, past the entries that come next and that the replica itself still awaits. Its
   * files lack those too. The queue meets them as a hole, and is audited again when that is final.
   */
  Progress pastAwaited(Progress progress) {
    Progress past = progress;
    for (int node : Replicas.of(queue.host)) {
      long reached = Math.max(0, progress.of(node).number);
      Optional<Gaps.Span> next = queue.awaited(node, reached);
      if (next.isPresent() && next.get().first == reached + 1) {
        past = past.reaching(node, Marks.raised(past, node, next.get().last));
      }
    }
    return past;
  }

  /** Those into which nothing more will come. */
  List<Hole> finished() {
    return open.values().stream().filter(this::isFinal).collect(Collectors.toList());
  }

  /** That one has stayed empty. */
  void close(Hole hole) {
    open.remove(hole.node);
    checked.put(hole.node, hole.before);
    if (hole.passed) {
      queue.settle(hole.node, hole.first());
    }
  }
}
