package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.consensus.Replicas;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** How far a queue has turned its WAL into events. */
final class Cursor {
  /** A write may have left no entry, so a queue that finds none for this long is at the end. */
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Map<Integer, Position> lastByWriter = new HashMap<>();
  private final HostQueue queue;
  private long movedNanos;
  private boolean held;

  Cursor(HostQueue queue) {
    this.queue = queue;
    this.movedNanos = queue.clock.nanos();
  }

  /** Whether that entry may not be its writer's next. A stand-in's time names its file. */
  boolean skipsTo(int writer, Position entry) {
    Position last = lastByWriter.get(writer);
    return last == null
        || (Marks.isNode(writer) ? entry.number > last.number + 1 : entry.timeMs != last.timeMs);
  }

  Optional<Position> lastOf(int writer) {
    return Optional.ofNullable(lastByWriter.get(writer));
  }

  /** The nodes' entries up to there are in events, though not from the WAL. */
  void startsAfter(Progress progress) {
    lastByWriter.putAll(progress.byWriter());
    lastByWriter.keySet().removeIf(writer -> !Marks.isNode(writer));
  }

  void passes(int writer, Position entry) {
    lastByWriter.put(writer, entry);
    movedNanos = queue.clock.nanos();
  }

  /** Whether the next entry came after a load, and waits for it. */
  void held(boolean isHeld) {
    held = isHeld;
    movedNanos = queue.clock.nanos();
  }

  long lastTimeMs() {
    return lastByWriter.values().stream().mapToLong(entry -> entry.timeMs).max().orElse(0);
  }

  /** Whether each of those nodes' writes is in an event, or was. */
  boolean hasReached(Map<Integer, Long> lastWrites) {
    if (queue.view.weirIsFull() || queue.common.weirLingerBatch().weirEntries() > 0) {
      movedNanos = queue.clock.nanos();
      return false;
    }
    Progress read = queue.committed().reaching(new Progress(lastByWriter));
    return held
        || (queue.clock.nanosSince(movedNanos) >= IDLE_NANOS && hasReadOwnWrites())
        || (queue.common.weirBufferedEntries() == 0
            && lastWrites.entrySet().stream()
                .allMatch(write -> write.getValue() <= read.of(write.getKey()).number));
  }

  private boolean hasReadOwnWrites() {
    return queue.common.weirPendingEntries().isEmpty()
        && queue.host.getCurrentReadSearchIndex() > Replicas.lastWriteInWal(queue.host);
  }
}
