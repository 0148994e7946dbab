package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.Stretch;
import io.weir.iotdb.broker.BackfillProgress;
import io.weir.iotdb.host.backfill.Batches.Batch;
import io.weir.iotdb.support.Log;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.iotdb.db.storageengine.dataregion.tsfile.TsFileResource;

/** One run of backfill: its stretches are read on one thread, and sent on another. */
final class Fill {
  /** A fault that lasts for this many tries, a second apart, is taken for a damaged file. */
  private static final int TRIES = 10;

  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long CLOSING_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

  private final Queue<Batch> unsent = new ConcurrentLinkedQueue<>();
  private final BackfillProgress.Cause cause;
  private final long entries;
  private final List<TsFileResource> closing;
  private final Supplier<List<Stretch<TsFileResource>>> plan;
  private final HostQueue queue;
  private final Set<TsFileResource> unreadable = new HashSet<>();

  private Deque<Stretch<TsFileResource>> stretches;
  private StretchReader reader;
  private long files;
  private long bytes;
  private double weight;
  private double weightDone;
  private int failures;
  private boolean givingUp;

  private volatile double share;
  private volatile long retryNanos;
  private volatile boolean reading;
  private volatile boolean read;
  private volatile long rowsSent;

  /**
   * @param entries how much lag it stands for
   * @param closing the files that must be closed before the plan can be made
   */
  Fill(
      HostQueue queue,
      BackfillProgress.Cause cause,
      long entries,
      List<TsFileResource> closing,
      Supplier<List<Stretch<TsFileResource>>> plan) {
    this.queue = queue;
    this.cause = cause;
    this.entries = entries;
    this.closing = new ArrayList<>(closing);
    this.plan = plan;
    this.retryNanos = queue.clock.nanos();
  }

  /**
   * Puts what has been read into the queue, as far as IoTDB has memory for it, and has that node
   * read on. Returns whether all is sent.
   */
  boolean send(long timeMs, Fillers node) {
    long rows = rowsSent;
    while (!unsent.isEmpty() && queue.enqueue(unsent.peek(), timeMs)) {
      rows += unsent.remove().rows;
    }
    rowsSent = rows;
    if (read && unsent.isEmpty()) {
      return true;
    }
    if (!queue.view.weirIsFull() && isStepDue()) {
      reading = true;
      node.read(this::step, queue::wake);
    }
    return false;
  }

  private boolean isStepDue() {
    return !reading && !read && unsent.isEmpty() && queue.clock.nanosSince(retryNanos) >= 0;
  }

  private void step() {
    Batches batches = new Batches(queue.selection());
    boolean last = false;
    try {
      last = readInto(batches);
      failures = 0;
    } catch (IOException | RuntimeException | LinkageError e) {
      retryNanos = queue.clock.nanos() + RETRY_NANOS;
      if (failures++ == 0 && queue.delivers()) {
        Log.warn(queue.label() + " cannot read its files for backfill, and tries again", e);
      }
      givingUp |= failures >= TRIES;
    } finally {
      unsent.addAll(batches.all());
      read = last;
      reading = false;
    }
  }

  /** Returns whether nothing is left. */
  private boolean readInto(Batches batches) throws IOException {
    if (stretches == null) {
      closing.removeIf(TsFileResource::isClosed);
      if (!closing.isEmpty()) {
        retryNanos = queue.clock.nanos() + CLOSING_NANOS;
        return false;
      }
      begin(plan.get());
    }
    if (!stretches.isEmpty()) {
      if (reader == null) {
        reader = new StretchReader(stretches.getFirst(), queue.selection());
      }
      reader.step(queue.region(), batches, givingUp ? this::giveUp : null);
      share = (weightDone + reader.share() * weightOf(stretches.getFirst())) / weight;
      if (reader.isDone()) {
        reader = null;
        weightDone += weightOf(stretches.removeFirst());
      }
    }
    return stretches.isEmpty();
  }

  private synchronized void begin(List<Stretch<TsFileResource>> planned) {
    Set<TsFileResource> all = new HashSet<>();
    planned.forEach(stretch -> all.addAll(stretch.files));
    files = all.size();
    bytes = all.stream().mapToLong(TsFileResource::getTsFileSize).sum();
    weight = planned.stream().mapToDouble(Fill::weightOf).sum();
    stretches = new ArrayDeque<>(planned);
  }

  /** Whole numbers, so that their sum is exact. */
  private static double weightOf(Stretch<TsFileResource> stretch) {
    return 1.0 + stretch.files.stream().mapToLong(TsFileResource::getTsFileSize).sum();
  }

  private void giveUp(TsFileResource file, Exception fault) {
    if (unreadable.add(file)) {
      Log.error(queue.label() + " passes over rows of " + Log.quote(file.getTsFilePath()), fault);
      queue.lostUnreadable();
    }
  }

  /** Of the rows that are not in events yet. */
  long owedEntries() {
    return (long) Math.ceil(entries * (1 - share));
  }

  long rowsSent() {
    return rowsSent;
  }

  synchronized BackfillProgress progress() {
    return new BackfillProgress(
        cause,
        (long) (files * share),
        files,
        (long) (bytes * share),
        bytes,
        rowsSent,
        cause != BackfillProgress.Cause.LOAD);
  }
}
