package io.weir.iotdb.pipe;

import io.weir.iotdb.support.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Keeps the order of one Region's entries while they outgrow the host's memory.
 *
 * <p>The host then drops writes, and sends their file once that is closed. From the first such
 * write on, all go that way, and the files are held. When the consumer has caught up with them, the
 * last ones are closed, all are sent oldest first, and writes flow again.
 *
 * @param <E> an entry: a write, or a file that is complete
 * @param <F> a file, from its first write on
 */
public final class OverflowOrder<E, F> {
  /** The least time between two ends, each of which closes files early. */
  static final long PAUSE_MS = 10_000;

  /** Files are sent after this long in any case, as a parked event is never committed. */
  static final long LONGEST_HOLD_MS = 600_000;

  /** A file is announced before it counts as closed, unless it has no row left for the topic. */
  static final long ANNOUNCEMENT_MS = 5_000;

  /** The source of one Region of one pipe. */
  public interface Source<E, F> {
    F fileOf(E entry);

    boolean isWrite(E entry);

    /** Whether all writes to the entry's file so far were sent, and there was one. */
    boolean isSentAsWrites(E entry);

    boolean isLoaded(E file);

    boolean isCommitted(E entry);

    boolean isClosed(F file);

    /** Lets the host take the entry, which asks {@link #dropsWrite} if it is a write. */
    void send(E entry);

    /** Sorts the files, and sees to it that their commits skip none of the later entries. */
    void arrange(List<E> files, List<E> later);

    void release(E entry);
  }

  private enum State {
    FLOWING,
    COLLECTING,
    ENDING,
    CLOSED
  }

  private final Source<E, F> source;
  private final Clock clock;

  /** The files with dropped writes that the host has yet to announce. */
  private final Set<F> awaited = new LinkedHashSet<>();

  /** The open files whose writes are sent. */
  private final Set<F> flowing = new LinkedHashSet<>();

  private final List<E> files = new ArrayList<>();

  /** What has come since the end began. */
  private final List<E> later = new ArrayList<>();

  private State state = State.FLOWING;
  private E lastSent;
  private long lastEndMs;
  private long firstFileMs;
  private long lastOpenMs;

  public OverflowOrder(Source<E, F> source, Clock clock) {
    this.source = source;
    this.clock = clock;
    this.lastEndMs = clock.monotonicMs() - PAUSE_MS;
  }

  /** Takes the Region's next entry, and sends it now or later. */
  public synchronized void take(E entry) {
    if (state == State.FLOWING || state == State.CLOSED || source.isSentAsWrites(entry)) {
      source.send(entry);
    } else if (state == State.ENDING && !awaited.contains(source.fileOf(entry))) {
      later.add(entry);
    } else if (!source.isWrite(entry)
        && (awaited.remove(source.fileOf(entry)) || source.isLoaded(entry))) {
      hold(entry);
    } else {
      source.send(entry);
    }
  }

  private void hold(E file) {
    if (files.isEmpty()) {
      firstFileMs = clock.monotonicMs();
    }
    files.add(file);
    if (state == State.ENDING && awaited.isEmpty()) {
      end();
    }
  }

  /** Whether the host is to drop a write, which it would do if it is short of memory. */
  public synchronized boolean dropsWrite(E write, boolean shortOfMemory) {
    if (state == State.FLOWING && shortOfMemory) {
      state = State.COLLECTING;
    }
    if (!isBehind() || source.isSentAsWrites(write)) {
      flowing.add(source.fileOf(write));
      lastSent = write;
      return false;
    }
    awaited.add(source.fileOf(write));
    return true;
  }

  /** Does what is due, and returns the files to close. That must be done outside this lock. */
  public synchronized List<F> tick() {
    long nowMs = clock.monotonicMs();
    flowing.removeIf(source::isClosed);
    // Their writes would pass the dropped ones, and their files would repeat what was sent.
    List<F> toClose = isBehind() ? takeAll(flowing) : new ArrayList<>();
    if (state == State.COLLECTING && isTimeToEnd(nowMs)) {
      state = State.ENDING;
      lastOpenMs = nowMs;
      toClose.addAll(awaited);
    }
    if (state == State.ENDING) {
      if (!awaited.stream().allMatch(source::isClosed)) {
        lastOpenMs = nowMs;
      }
      if (awaited.isEmpty() || nowMs - lastOpenMs >= ANNOUNCEMENT_MS) {
        end();
      }
    }
    return toClose;
  }

  private boolean isTimeToEnd(long nowMs) {
    boolean caughtUp = lastSent == null || source.isCommitted(lastSent);
    return caughtUp
        ? nowMs - lastEndMs >= PAUSE_MS
        : !files.isEmpty() && nowMs - firstFileMs >= LONGEST_HOLD_MS;
  }

  private void end() {
    source.arrange(files, Collections.unmodifiableList(later));
    state = State.FLOWING;
    lastEndMs = clock.monotonicMs();
    awaited.clear();
    for (E file : takeAll(files)) {
      source.send(file);
      lastSent = file;
    }
    takeAll(later).forEach(this::take);
  }

  /** Whether rows may be missing from what was sent. */
  public synchronized boolean isBehind() {
    return state == State.COLLECTING || state == State.ENDING;
  }

  /** The entries that are owed, and that the host does not count. */
  public synchronized int entries() {
    return awaited.size() + files.size() + later.size();
  }

  public synchronized void close() {
    state = State.CLOSED;
    awaited.clear();
    takeAll(files).forEach(source::release);
    takeAll(later).forEach(source::release);
  }

  private static <T> List<T> takeAll(Collection<T> items) {
    List<T> taken = new ArrayList<>(items);
    items.clear();
    return taken;
  }
}
