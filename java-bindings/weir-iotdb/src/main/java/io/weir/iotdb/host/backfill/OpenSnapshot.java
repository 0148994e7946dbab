package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Arrivals.Load;
import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.keeper.HistoryRequest;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/**
 * A {@link Snapshot} from when it is taken until all of it is committed. The WAL follows as soon as
 * it is sent, so that a stuck device holds no other back. But the progress stays where it was, so
 * that whichever node leads next finds an unfinished backfill again.
 *
 * <p>Only the queue's own thread changes it, and no seek can cut in there.
 */
final class OpenSnapshot {
  /** The host moves no progress to it, since it is after no position. */
  private static final Position NOWHERE = new Position(0, -1);

  final Fill fill;

  private final HostQueue queue;
  private final Loads loads;
  private final Snapshot snapshot;
  private final List<Load<TsFileResource>> loaded;
  private final Optional<HistoryRequest> history;

  /** Its events that may not be committed yet; null until all are sent. */
  private Deque<Object> events;

  /**
   * @param loaded the loads that are among its files
   * @param history the request that it answers
   */
  OpenSnapshot(
      HostQueue queue,
      Loads loads,
      Snapshot snapshot,
      List<Load<TsFileResource>> loaded,
      Optional<HistoryRequest> history,
      Fill fill) {
    this.queue = queue;
    this.loads = loads;
    this.snapshot = snapshot;
    this.loaded = loaded;
    this.history = history;
    this.fill = fill;
  }

  /** Where the progress will be when it is committed, apart from the marks. */
  Progress end() {
    return snapshot.after(queue.committed());
  }

  boolean isSent() {
    return events != null;
  }

  /**
   * Sends more events, of that time. Returns whether all are out, and the queue then reads its WAL
   * from the snapshot's end on.
   */
  boolean send(long eventTimeMs, Fillers node) {
    // An entry with an earlier time would overtake what the queue still has.
    if (!fill.send(eventTimeMs, node) || !queue.common.weirReadyEvents().isEmpty()) {
      return false;
    }
    queue.owe(Marks.SNAPSHOT, NOWHERE);
    queue.skipThrough(end());
    loaded.forEach(load -> loads.sent(load, eventTimeMs));
    events = new ArrayDeque<>(queue.common.weirUncommitted().keySet());
    return true;
  }

  /** Moves the progress if all its events are committed, and returns whether they are. */
  boolean finish() {
    if (!isSent()) {
      return false;
    }
    Map<?, ?> uncommitted = queue.common.weirUncommitted();
    while (!events.isEmpty() && !uncommitted.containsKey(events.peek())) {
      events.remove();
    }
    if (!events.isEmpty()) {
      return false;
    }
    end()
        .byWriter()
        .forEach(
            (writer, position) -> {
              if (!Marks.isMark(writer)) {
                queue.commit(writer, position);
              }
            });
    loads.committed(loaded, snapshot.stamp);
    history.ifPresent(asked -> queue.commit(Marks.HISTORY, Marks.answer(asked.id())));
    queue.settle(Marks.SNAPSHOT, NOWHERE);
    return true;
  }
}
