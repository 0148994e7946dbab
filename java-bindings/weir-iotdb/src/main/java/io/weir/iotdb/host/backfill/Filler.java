package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Arrivals.Load;
import io.weir.iotdb.backfill.Marks;
import io.weir.iotdb.backfill.Stamp;
import io.weir.iotdb.backfill.WalContents;
import io.weir.iotdb.broker.BackfillProgress;
import io.weir.iotdb.broker.BackfillProgress.Cause;
import io.weir.iotdb.consensus.Filling;
import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.backfill.Holes.Hole;
import io.weir.iotdb.host.common.Stamps;
import io.weir.iotdb.keeper.HistoryRequest;
import io.weir.iotdb.support.Log;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/**
 * Decides for one queue whether its rows come from the WAL or from the files.
 *
 * <p>Before a queue reads its WAL, and whenever a file of that goes, it is audited. If the WAL
 * lacks something, the queue drops its events and gets an {@link OpenSnapshot} in their place. It
 * has one at a time.
 */
final class Filler implements Filling {
  private final HostQueue queue;
  private final WalLog log;
  private final Fillers node;
  private final Recovery recovery;
  private final Loads loads;

  /** Whether a step runs on another thread. Nothing below changes meanwhile but by that step. */
  private boolean working;

  private boolean failing;

  /** The rest holds only while the queue is in this generation. */
  private long generation = -1;

  private Cursor cursor;
  private Holes holes;
  private boolean audited;
  private long seenChanges;
  private boolean entryUnreadable;
  private long eventTimeMs;

  /** The load that is being sent, and its fill. */
  private Load<TsFileResource> load;

  private Fill loadFill;

  private volatile OpenSnapshot snapshot;

  /** Whether the WAL lacks more than the snapshot has, so that another must follow it. */
  private boolean needsNextSnapshot;

  private volatile long firstNeededFile;

  /** The last request for history that is known to be answered, since each poll asks. */
  private volatile long answeredHistory;

  Filler(HostQueue queue, WalLog log, Fillers node) {
    this.queue = queue;
    this.log = log;
    this.node = node;
    this.recovery = new Recovery(queue, log, node.recoveredIn(queue.regionId()));
    this.loads = new Loads(queue, node);
    this.cursor = new Cursor(queue);
  }

  HostQueue queue() {
    return queue;
  }

  WalLog log() {
    return log;
  }

  Loads loads() {
    return loads;
  }

  /** Runs before each round of the queue's prefetch. Returns whether that may go ahead. */
  synchronized boolean drive() {
    if (!queue.delivers()) {
      return true;
    }
    if (working) {
      return false;
    }
    followGeneration();
    if (isSendingSnapshot() && !sendSnapshot()) {
      return false;
    }
    if (snapshot != null && snapshot.finish()) {
      Log.info(queue.label() + " has ended its backfill of " + snapshot.fill.rowsSent() + " rows");
      snapshot = null;
      needsNextSnapshot = false;
      audited = false;
    }
    if (needsNextSnapshot) {
      return false;
    }
    if (needsAudit()) {
      work(this::audit);
      return false;
    }
    if (snapshot == null) {
      loads.settle();
    }
    while (loadFill != null || beginLoad()) {
      if (!sendLoad()) {
        return false;
      }
    }
    return true;
  }

  private boolean isSendingSnapshot() {
    return snapshot != null && !snapshot.isSent();
  }

  /** The progress, with all that is on its way from the files. */
  private Progress covered() {
    OpenSnapshot open = snapshot;
    return open == null ? queue.committed() : open.end();
  }

  private void followGeneration() {
    if (isOutdated()) {
      startOver(queue.generation());
    }
  }

  private void startOver(long newGeneration) {
    generation = newGeneration;
    cursor = new Cursor(queue);
    holes = new Holes(queue);
    audited = false;
    entryUnreadable = false;
    load = null;
    loadFill = null;
    snapshot = null;
    needsNextSnapshot = false;
    loads.unsend();
  }

  private boolean needsAudit() {
    long changes = log.changes();
    if (changes != seenChanges
        && !log.isDamagedSince(seenChanges)
        && !log.contents.hasDroppedPast(covered())) {
      seenChanges = changes;
    }
    return !audited
        || changes != seenChanges
        || awaitsHistory()
        || entryUnreadable
        || loads.hasLostTrack()
        || !holes.finished().isEmpty();
  }

  private Optional<HistoryRequest> history() {
    Optional<HistoryRequest> asked =
        queue.historyAsked().filter(one -> one.id() != answeredHistory);
    if (asked.isPresent() && Marks.hasAnswered(queue.committed(), asked.get().id())) {
      answeredHistory = asked.get().id();
      return Optional.empty();
    }
    return asked;
  }

  /** Whether the queue may turn that entry into an event now. */
  synchronized boolean admits(int writer, Position entry) {
    boolean skips = cursor.skipsTo(writer, entry);
    if (skips) {
      // Mostly the numbers between were never given to an entry, but a file may have been removed.
      log.refresh();
    }
    if (isOutdated()
        || !audited
        || isSending()
        || entryUnreadable
        || log.changes() != seenChanges) {
      return false;
    }
    if (skips
        && !holes.mayGo(
            writer, cursor.lastOf(writer).orElseGet(() -> queue.committed().of(writer)), entry)) {
      return false;
    }
    if (loads.holdsBack(writer, entry.number)) {
      cursor.held(true);
      return false;
    }
    cursor.passes(writer, entry);
    return true;
  }

  private boolean isOutdated() {
    return generation != queue.generation();
  }

  private boolean isSending() {
    return loadFill != null || isSendingSnapshot();
  }

  /** Whether it can tell what lies in the files. */
  private boolean isKnown() {
    return !isOutdated() && (audited || snapshot != null);
  }

  /** The entry at hand cannot be decoded. */
  synchronized void cannotDecode() {
    entryUnreadable = true;
  }

  private boolean beginLoad() {
    load = loads.next().filter(next -> cursor.hasReached(next.after())).orElse(null);
    if (load != null) {
      loadFill = loads.fill(load);
      chooseEventTime();
    }
    return load != null;
  }

  /** The queue hands its events out by their times, so a fill's come after those that it has. */
  private void chooseEventTime() {
    eventTimeMs = Math.max(cursor.lastTimeMs(), Marks.lastEventMs(queue.committed()));
  }

  /** Returns whether all of it is sent. */
  private boolean sendLoad() {
    if (!loadFill.send(eventTimeMs, node)) {
      return false;
    }
    loads.sent(load, eventTimeMs);
    cursor.held(false);
    load = null;
    loadFill = null;
    return true;
  }

  /** Returns whether all of it is sent. */
  private boolean sendSnapshot() {
    if (!snapshot.send(eventTimeMs, node)) {
      return false;
    }
    cursor.startsAfter(snapshot.end());
    audited = false;
    return true;
  }

  /** Has a step that waits run on another thread. One that returns false is tried again later. */
  private void work(BooleanSupplier step) {
    working = true;
    node.work(
        () -> {
          boolean done = false;
          try {
            done = step.getAsBoolean();
            failing = false;
          } catch (RuntimeException | LinkageError e) {
            if (!failing && queue.delivers()) {
              Log.warn(queue.label() + " cannot begin or end a backfill, and tries again", e);
            }
            failing = true;
          } finally {
            synchronized (this) {
              working = false;
            }
          }
          if (done) {
            queue.wake();
          }
        });
  }

  private boolean audit() {
    loads.survey();
    // Before the WAL is read, so that it has each of these entries if it ever had it.
    Stamp stored = RegionFiles.stampOf(Stamps.files(queue.region()));
    List<Hole> finished = holes.finished();
    long changes = log.changes();
    WalContents wal = log.whole().orElse(null);
    if (wal == null) {
      return false;
    }
    Progress progress = recovery.withoutLostWrites(covered());
    boolean hasGap =
        entryUnreadable
            || finished.stream().anyMatch(hole -> hole.isFilledIn(wal))
            || wal.lacksEntries(
                queue.unusedNumbers().andCutIn(wal).includedIn(holes.pastAwaited(progress)),
                stored.entries);
    Optional<HistoryRequest> history = history();
    if (snapshot != null) {
      // The other causes are told by marks, which move only when it is committed.
      needsNextSnapshot = hasGap || loads.hasLostTrack();
      if (!needsNextSnapshot) {
        pass(changes, finished);
      }
    } else if (history.isPresent()) {
      takeSnapshot(wal, Cause.HISTORY, history);
    } else if (hasGap || recovery.needsFiles(wal, progress)) {
      takeSnapshot(wal, Cause.WAL_GAP, history);
    } else if (loads.hasLostTrack() || loads.hasUnseenPast(progress)) {
      takeSnapshot(wal, Cause.LOAD, history);
    } else {
      pass(changes, finished);
    }
    return true;
  }

  private synchronized void pass(long changes, List<Hole> empty) {
    empty.forEach(holes::close);
    if (log.isDamagedSince(seenChanges)) {
      // A reader may be stuck in the file that is now hidden.
      queue.view.weirReopenWal(queue.host.getCurrentReadSearchIndex(), generation);
    }
    audited = true;
    seenChanges = changes;
  }

  private void takeSnapshot(WalContents wal, Cause cause, Optional<HistoryRequest> history) {
    List<Load<TsFileResource>> loaded = loads.beforeSnapshot();
    Snapshot taken = new Snapshot(queue, wal);
    OptionalLong restarted = queue.restart(generation, taken.nextIndex);
    if (!restarted.isPresent()) {
      return;
    }
    Progress progress = recovery.withoutLostWrites(queue.committed());
    long entries = taken.entriesAfter(history.isPresent() ? Progress.NONE : progress);
    Log.info(
        queue.label()
            + " is filled from its files; the cause is "
            + cause.name().toLowerCase(Locale.ROOT));
    synchronized (this) {
      startOver(restarted.getAsLong());
      audited = true;
      chooseEventTime();
      Fill fill =
          new Fill(
              queue,
              cause,
              entries + loaded.size(),
              taken.files,
              () -> taken.stretches(progress, history.map(HistoryRequest::from)));
      snapshot = new OpenSnapshot(queue, loads, taken, loaded, history, fill);
    }
  }

  /** Runs each second, also on a follower. */
  void tend() {
    Progress progress = queue.committed();
    loads.survey();
    recovery.tend(progress);
    loads.tend(recovery.settled(progress));
    boolean wake;
    boolean moved;
    synchronized (this) {
      if (!working) {
        followGeneration();
      }
      // Read under the monitor, so that a seek back is never followed by an older value.
      long needed = Math.min(log.firstUnread(), log.contents.firstNeededBy(covered()));
      moved = needed != firstNeededFile;
      firstNeededFile = needed;
      wake = !working && queue.delivers() && (snapshot != null || !loads.isEmpty() || needsAudit());
    }
    if (moved) {
      queue.tellRetention();
    }
    if (wake) {
      queue.wake();
    }
  }

  /** The version of the oldest WAL file that the queue needs. */
  long firstNeededFile() {
    return firstNeededFile;
  }

  synchronized void sought() {
    firstNeededFile = 0;
  }

  @Override
  public boolean awaitsHistory() {
    return snapshot == null && history().isPresent();
  }

  @Override
  public synchronized OptionalLong owedEntries() {
    if (!queue.delivers()) {
      return OptionalLong.of(0);
    }
    if (!isKnown() || awaitsHistory()) {
      return OptionalLong.empty();
    }
    // A snapshot counts until the progress has moved, so that caught up means that it has.
    return OptionalLong.of(
        loads.waiting() + (snapshot != null ? Math.max(1, snapshot.fill.owedEntries()) : 0));
  }

  @Override
  public synchronized Optional<BackfillProgress> progress() {
    Fill shown = loadFill == null && snapshot != null ? snapshot.fill : loadFill;
    return shown != null && isKnown() ? Optional.of(shown.progress()) : Optional.empty();
  }

  @Override
  public OptionalLong walUsedPercent() {
    return node.walUsedPercent();
  }
}
