package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.backfill.Stamp;
import io.weir.iotdb.backfill.WalContents;
import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.StandIns;
import java.util.HashMap;
import java.util.Map;

/**
 * Gets one subscription's progress past a crash, so that the WAL is freed and nothing repeats
 * later.
 *
 * <p>A crash leaves WAL entries without their writers, and TsFiles that name no entries. Those
 * files are not owed as long as the WAL has their rows, or once these are committed.
 */
final class Recovery {
  private final HostQueue queue;
  private final WalLog log;

  /** Of the Region's files that this process has recovered. */
  private final Stamp recovered;

  /** On a follower: the nameless entries, and each node's last write once they were found. */
  private Progress nameless = Progress.NONE;

  private Map<Integer, Position> writesThen;

  Recovery(HostQueue queue, WalLog log, Stamp recovered) {
    this.queue = queue;
    this.log = log;
    this.recovered = recovered;
  }

  /** Whether the recovered files may have owed rows that the WAL no longer has. */
  boolean needsFiles(WalContents wal, Progress progress) {
    return recovered.arrivedAfter(progress)
        && (wal.hasDroppedUnread() || wal.hasDroppedPast(progress));
  }

  /** The stamp of the recovered files if all their rows are committed and no mark says so yet. */
  Stamp settled(Progress progress) {
    return recovered.arrivedAfter(progress)
            && !needsFiles(log.contents, progress)
            && Math.min(log.firstUnread(), log.contents.firstNeededBy(progress)) >= log.startVersion
        ? recovered
        : Stamp.NONE;
  }

  /**
   * A crash can take writes from the WAL that were committed, and their numbers are given again.
   * Until a later write is committed, the files with those numbers are owed.
   */
  Progress withoutLostWrites(Progress progress) {
    int node = DataNodeFacts.nodeId();
    Position own = progress.of(node);
    return recovered.arrivals.isEmpty() || own.number <= log.startIndex || own.timeMs >= log.startMs
        ? progress
        : progress.reaching(node, new Position(own.timeMs + 1, log.startIndex));
  }

  void tend(Progress progress) {
    if (!StandIns.areIn(queue.common.weirWal())) {
      return;
    }
    if (!queue.host.isActive()) {
      followLeader(progress);
    }
    // Entries that were committed under a stand-in's name are so under their node's too.
    log.contents
        .lastNamelessCoveredBy(progress)
        .forEach(
            (node, number) -> {
              if (number > progress.of(node).number) {
                queue.commit(node, Marks.raised(progress, node, number));
              }
            });
  }

  /** A follower's nameless entries are committed once all are that it had when it found them. */
  private void followLeader(Progress progress) {
    if (progress.covers(nameless)) {
      Map<Integer, Position> standIns = new HashMap<>(log.contents.ends().byWriter());
      standIns.keySet().removeIf(Marks::isNode);
      nameless = new Progress(standIns);
      writesThen = null;
    } else if (writesThen == null) {
      Map<Integer, Position> heard = queue.lastWrites();
      heard.put(DataNodeFacts.nodeId(), new Position(0, Replicas.lastFinishedWrite(queue.host)));
      if (heard.keySet().containsAll(Replicas.of(queue.host))) {
        writesThen = heard;
      }
    } else if (writesThen.entrySet().stream()
        .allMatch(write -> write.getValue().number <= progress.of(write.getKey()).number)) {
      nameless.byWriter().forEach(queue::commit);
    }
  }
}
