package io.weir.iotdb.backfill;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A span of row times, both ends included, and the files whose rows in it are owed.
 *
 * @param <F> the host's file
 */
public final class Stretch<F> {
  public final long from;
  public final long to;
  public final Set<F> files;

  /** Tells the files that may have taken their rows over, once compaction has replaced one. */
  public final Predicate<Stamp> heirs;

  public Stretch(long from, long to, F file, Predicate<Stamp> heirs) {
    this(from, to, Collections.singleton(file), heirs);
  }

  private Stretch(long from, long to, Set<F> files, Predicate<Stamp> heirs) {
    this.from = from;
    this.to = to;
    this.files = new LinkedHashSet<>(files);
    this.heirs = heirs;
  }

  /**
   * Joins those that overlap, which must have the same heirs, and drops the empty ones. Read in the
   * order of the result, each device's rows come by time.
   */
  public static <F> List<Stretch<F>> inOrder(List<Stretch<F>> stretches) {
    List<Stretch<F>> sorted = new ArrayList<>(stretches);
    sorted.removeIf(stretch -> stretch.from > stretch.to);
    sorted.sort(Comparator.comparingLong(stretch -> stretch.from));
    List<Stretch<F>> apart = new ArrayList<>();
    for (Stretch<F> next : sorted) {
      int last = apart.size() - 1;
      if (last < 0 || next.from > apart.get(last).to) {
        apart.add(next);
      } else {
        Stretch<F> open = apart.get(last);
        Stretch<F> joined =
            new Stretch<>(open.from, Math.max(open.to, next.to), open.files, open.heirs);
        joined.files.addAll(next.files);
        apart.set(last, joined);
      }
    }
    return apart;
  }
}
