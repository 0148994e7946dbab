package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Arrivals;
import io.weir.iotdb.backfill.Arrivals.Load;
import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.backfill.Stamp;
import io.weir.iotdb.backfill.Stretch;
import io.weir.iotdb.broker.BackfillProgress.Cause;
import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.host.consensus.Replicas;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iotdb.db.storageengine.dataregion.DataRegion;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/** Tells one queue's {@link Arrivals} of the Region's loads, and moves the marks as they say. */
final class Loads {
  private final HostQueue queue;
  private final Fillers node;
  private final Arrivals<TsFileResource> arrivals = new Arrivals<>();
  private volatile DataRegion surveyed;

  Loads(HostQueue queue, Fillers node) {
    this.queue = queue;
    this.node = node;
  }

  /** Looks at the files that the replica has from before, or from a migration. */
  void survey() {
    DataRegion region = queue.region();
    if (region != null && !region.equals(surveyed)) {
      List<TsFileResource> files = Stamps.files(region);
      synchronized (this) {
        files.stream()
            .filter(file -> !node.hasRecovered(file) && !arrivals.has(file))
            .forEach(file -> arrivals.found(RegionFiles.stampOf(file)));
      }
      surveyed = region;
    }
  }

  /** Before the file is in, so that no crash can come between it and its mark. */
  void begin(TsFileResource file) {
    Map<Integer, Long> setBack;
    synchronized (this) {
      Progress progress = queue.committed();
      setBack = arrivals.begin(file, RegionFiles.stampOf(file), progress);
      setBack.forEach((mark, number) -> queue.commit(mark, moved(progress, mark, number)));
    }
    if (!setBack.isEmpty()) {
      queue.common.weirCommits().persistAll();
    }
  }

  void end(TsFileResource file) {
    Map<Integer, Long> lastWrites = new HashMap<>();
    queue.lastWrites().forEach((writer, write) -> lastWrites.put(writer, write.number));
    lastWrites.put(DataNodeFacts.nodeId(), Replicas.lastFinishedWrite(queue.host));
    synchronized (this) {
      // The queue was made while the file came in.
      if (!arrivals.has(file)) {
        begin(file);
      }
      arrivals.end(file, lastWrites);
    }
    queue.wake();
  }

  Fill fill(Load<TsFileResource> load) {
    TsFileResource file = load.file;
    Stretch<TsFileResource> whole =
        new Stretch<>(
            file.getFileStartTime(), file.getFileEndTime(), file, heir -> heir.mayHold(load.stamp));
    return new Fill(
        queue,
        Cause.LOAD,
        1,
        Collections.emptyList(),
        () -> Stretch.inOrder(Collections.singletonList(whole)));
  }

  /** Marks the loads whose events are committed, with all events before them. */
  synchronized void settle() {
    if (!arrivals.isEmpty()) {
      List<Load<TsFileResource>> done = arrivals.committedBefore(queue.oldestEventMs());
      if (!done.isEmpty()) {
        committed(done, Stamp.NONE);
      }
    }
  }

  /** Takes the stamp of recovered files whose rows are all committed. */
  synchronized void tend(Stamp settled) {
    Progress progress = queue.committed();
    arrivals.dropCovered(progress);
    if (arrivals.isEmpty() && !arrivals.hasUnseenPast(progress)) {
      settled.arrivals.forEach(
          (writer, number) ->
              queue.commit(
                  Marks.arrivals(writer), Marks.raised(progress, Marks.arrivals(writer), number)));
    }
  }

  /** The loads that a snapshot which is taken next will have. */
  synchronized List<Load<TsFileResource>> beforeSnapshot() {
    return arrivals.takeStock();
  }

  /** Those loads are committed, and so are the files up to that stamp. */
  synchronized void committed(List<Load<TsFileResource>> done, Stamp files) {
    Progress progress = queue.committed();
    arrivals
        .delivered(done, files)
        .forEach(
            (mark, number) -> {
              if (number > progress.of(mark).number) {
                queue.commit(mark, moved(progress, mark, number));
              }
            });
  }

  private Position moved(Progress progress, int mark, long number) {
    return Marks.moved(progress, mark, number, queue.clock.wallMs());
  }

  synchronized Optional<Load<TsFileResource>> next() {
    return arrivals.next();
  }

  synchronized boolean holdsBack(int writer, long number) {
    return !arrivals.isEmpty() && arrivals.holdsBack(writer, number);
  }

  synchronized void sent(Load<TsFileResource> load, long eventTimeMs) {
    arrivals.sent(load, eventTimeMs);
  }

  /** After a seek to the end the marks cover loads that were never sent. */
  synchronized void unsend() {
    arrivals.unsend();
    arrivals.dropCovered(queue.committed());
  }

  synchronized boolean hasUnseenPast(Progress progress) {
    return arrivals.hasUnseenPast(progress);
  }

  synchronized boolean hasLostTrack() {
    return arrivals.hasLostTrack();
  }

  synchronized long waiting() {
    return arrivals.waiting();
  }

  synchronized boolean isEmpty() {
    return arrivals.isEmpty();
  }
}
