package io.weir.iotdb.backfill;

import io.weir.iotdb.consensus.Progress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The loaded files that one subscription is owed from one replica. They never enter the WAL.
 *
 * <p>A load that this process has seen is delivered alone, at its place among the writes. Any other
 * shows only as a stamp beyond its {@linkplain Marks#arrivals mark}, and needs a whole backfill.
 *
 * @param <F> the host's file
 */
public final class Arrivals<F> {
  /** More are not remembered one by one. */
  static final int MOST_LOADS = 1000;

  private static final long UNSENT = Long.MAX_VALUE;

  private final List<Load<F>> loads = new ArrayList<>();

  /** The highest of all the others, which the marks must cover. */
  private Stamp others = Stamp.NONE;

  /** Whether a load that is owed has been forgotten since the last whole backfill began. */
  private boolean lostTrack;

  /** One file that is being loaded, or has been. */
  public static final class Load<F> {
    public final F file;
    public final Stamp stamp;

    /** By node, its last write before the load. Null until the file is in. */
    private Map<Integer, Long> after;

    /** The time of its events. */
    private long sentAtMs = UNSENT;

    private Load(F file, Stamp stamp) {
      this.file = file;
      this.stamp = stamp;
    }

    public Map<Integer, Long> after() {
      return after;
    }
  }

  /** The replica has files that were not seen to arrive, as after a migration. */
  public void found(Stamp stamp) {
    others = others.with(stamp);
  }

  /**
   * A load begins. Loads are numbered before they are sent, so one may come after a higher number
   * has been delivered. Returns the marks that must first be set back, each with its number.
   */
  public Map<Integer, Long> begin(F file, Stamp stamp, Progress progress) {
    loads.add(new Load<>(file, stamp));
    if (loads.size() > MOST_LOADS) {
      forget(loads.get(0));
      lostTrack = true;
    }
    Map<Integer, Long> setBack = new HashMap<>();
    stamp.arrivals.forEach(
        (node, number) -> {
          if (number <= progress.of(Marks.arrivals(node)).number) {
            setBack.put(Marks.arrivals(node), number - 1);
          }
        });
    return setBack;
  }

  /** The load is over. One that failed is delivered as one without rows. */
  public void end(F file, Map<Integer, Long> lastWrites) {
    loads.stream()
        .filter(load -> load.file.equals(file) && load.after == null)
        .forEach(load -> load.after = lastWrites);
  }

  private void forget(Load<F> load) {
    loads.remove(load);
    found(load.stamp);
  }

  /** Forgets the loads that the marks have passed, by another node's work or a whole backfill. */
  public void dropCovered(Progress progress) {
    new ArrayList<>(loads)
        .stream()
            .filter(load -> load.after != null && !load.stamp.arrivedAfter(progress))
            .forEach(this::forget);
  }

  /** Whether files are owed that only a whole backfill can find. */
  public boolean hasUnseenPast(Progress progress) {
    return others.arrivedAfter(progress);
  }

  public boolean hasLostTrack() {
    return lostTrack;
  }

  public boolean has(F file) {
    return loads.stream().anyMatch(load -> load.file.equals(file));
  }

  /** The loads that are not sent yet. */
  public long waiting() {
    return loads.stream().filter(load -> load.sentAtMs == UNSENT).count();
  }

  public boolean isEmpty() {
    return loads.isEmpty();
  }

  /** The next one to send. */
  public Optional<Load<F>> next() {
    return loads.stream().filter(load -> load.after != null && load.sentAtMs == UNSENT).findFirst();
  }

  /** Whether that write of that node came after a load that is not sent yet. */
  public boolean holdsBack(int node, long number) {
    return Marks.isNode(node)
        && next().filter(load -> number > load.after.getOrDefault(node, 0L)).isPresent();
  }

  public void sent(Load<F> load, long eventTimeMs) {
    load.sentAtMs = eventTimeMs;
  }

  /** The queue has dropped its events. */
  public void unsend() {
    loads.forEach(load -> load.sentAtMs = UNSENT);
  }

  /** A whole backfill begins. Returns the loads that are in, and so among its files. */
  public List<Load<F>> takeStock() {
    lostTrack = false;
    List<Load<F>> ended = new ArrayList<>(loads);
    ended.removeIf(load -> load.after == null);
    return ended;
  }

  /** The loads whose events are committed, given the time of the oldest event that is not. */
  public List<Load<F>> committedBefore(long oldestEventMs) {
    List<Load<F>> committed = new ArrayList<>(loads);
    committed.removeIf(load -> load.sentAtMs >= oldestEventMs);
    return committed;
  }

  /**
   * Those loads are delivered, and so are all files up to that stamp but the loads that are left.
   * Returns where the marks may go, each with its number.
   */
  public Map<Integer, Long> delivered(List<Load<F>> done, Stamp upTo) {
    done.forEach(this::forget);
    found(upTo);
    Map<Integer, Long> marks = new HashMap<>();
    if (!lostTrack) {
      others.arrivals.forEach((node, number) -> marks.put(Marks.arrivals(node), number));
    }
    for (Load<F> load : loads) {
      load.stamp.arrivals.forEach(
          (node, number) ->
              marks.computeIfPresent(Marks.arrivals(node), (mark, to) -> Math.min(to, number - 1)));
    }
    return marks;
  }
}
