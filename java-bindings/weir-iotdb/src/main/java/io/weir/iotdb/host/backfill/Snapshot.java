package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Lineage;
import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.backfill.Stamp;
import io.weir.iotdb.backfill.Stretch;
import io.weir.iotdb.backfill.UnusedNumbers;
import io.weir.iotdb.backfill.WalContents;
import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.host.consensus.Replicas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.function.Predicate;
import org.apache.iotdb.db.storageengine.dataregion.DataRegion;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/** A Region's files at one moment between two writes, and the progress that they amount to. */
final class Snapshot {
  final List<TsFileResource> files;
  final Stamp stamp;

  /** This node's first write that is not in the files. */
  final long nextIndex;

  private final Progress known;
  private final Map<Integer, Long> lastNumbers;

  /** Has the open files closed, as a flush does. The WAL must have been looked at before. */
  Snapshot(HostQueue queue, WalContents wal) {
    Map<Integer, Position> lastWrites;
    UnusedNumbers unused;
    Map<Integer, Long> beforeAwaited = new HashMap<>();
    Progress committed = queue.committed();
    DataRegion region = Objects.requireNonNull(queue.region(), "the Region has gone");
    // The first lets a write of this node get its number, and the second holds the peers' off.
    Lock ownWrites = Replicas.writeLock(queue.host);
    ownWrites.lock();
    region.writeLock("weir");
    try {
      lastWrites = queue.lastWrites();
      nextIndex = Replicas.lastFinishedWrite(queue.host) + 1;
      unused = queue.unusedNumbers().andCutIn(wal);
      files = Stamps.files(region);
      stamp = RegionFiles.stampOf(files);
      for (int node : Replicas.of(queue.host)) {
        queue
            .awaited(node, committed.of(node).number)
            .ifPresent(span -> beforeAwaited.put(node, span.first - 1));
      }
      region.asyncCloseAllWorkingTsFileProcessors();
    } finally {
      region.writeUnlock();
      ownWrites.unlock();
    }
    lastWrites.values().removeIf(write -> write.number <= 0);
    lastNumbers = new HashMap<>(wal.lastNumbers());
    lastWrites.forEach((node, write) -> lastNumbers.merge(node, write.number, Math::max));
    // A peer tells its time even while a write with an earlier one is under way there. A position
    // with that time would cover the write.
    lastWrites.keySet().removeIf(node -> node != DataNodeFacts.nodeId());
    Map<Integer, Position> ends =
        new HashMap<>(wal.ends().reaching(new Progress(lastWrites)).byWriter());
    stamp.entries.forEach((node, number) -> lastNumbers.merge(node, number, Math::max));
    lastNumbers.merge(DataNodeFacts.nodeId(), nextIndex - 1, Math::max);
    lastNumbers.replaceAll(unused::excludedFrom);
    for (int node : Replicas.of(queue.host)) {
      // The progress must not pass entries that a peer has yet to send.
      wal.beforeOpenHole(
              node,
              committed.of(node).number,
              number -> node == DataNodeFacts.nodeId() || queue.isFinal(node, number))
          .ifPresent(
              last -> {
                ends.put(node, last);
                lastNumbers.put(node, last.number);
              });
    }
    // The WAL does not show a hole that lies before its first entry of that peer.
    beforeAwaited.forEach(
        (node, last) -> {
          if (last < lastNumbers.getOrDefault(node, 0L)) {
            ends.remove(node);
            lastNumbers.put(node, last);
          }
        });
    lastNumbers.values().removeIf(number -> number <= 0);
    known = unused.excludedFrom(new Progress(ends));
  }

  /**
   * That progress once the files are delivered. A stamp has no time, so each node gets the latest
   * that is known to be no later than its next write. An earlier one can only cause repeats.
   */
  Progress after(Progress before) {
    Progress after = before.reaching(known);
    for (Map.Entry<Integer, Long> last : lastNumbers.entrySet()) {
      after = after.reaching(last.getKey(), Marks.raised(after, last.getKey(), last.getValue()));
    }
    return after;
  }

  /** How many writes lie between that progress and the files' end. */
  long entriesAfter(Progress before) {
    return lastNumbers.entrySet().stream()
        .mapToLong(last -> Math.max(0, last.getValue() - before.of(last.getKey()).number))
        .sum();
  }

  /**
   * What is owed after that progress, and every row from that time on. The files must be closed.
   */
  List<Stretch<TsFileResource>> stretches(Progress progress, Optional<Long> historyFrom) {
    Predicate<Stamp> isOwed = other -> other.isPast(progress);
    List<Stretch<TsFileResource>> stretches = new ArrayList<>();
    for (TsFileResource file : files) {
      long first = file.getFileStartTime();
      long last = file.getFileEndTime();
      if (historyFrom.isPresent() && historyFrom.get() <= last) {
        long from = Math.max(first, historyFrom.get());
        stretches.add(new Stretch<>(from, last, file, any -> true));
        if (from == first) {
          continue;
        }
        last = from - 1;
      }
      for (Lineage.Source source : RegionFiles.lineageOf(file).sources()) {
        if (isOwed.test(source.stamp)) {
          stretches.add(
              new Stretch<>(Math.max(first, source.from), Math.min(last, source.to), file, isOwed));
        }
      }
    }
    return Stretch.inOrder(stretches);
  }
}
