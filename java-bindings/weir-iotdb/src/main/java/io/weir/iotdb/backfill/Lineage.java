package io.weir.iotdb.backfill;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * The files from which a TsFile was compacted. Its own stamp says only that some row of it is owed;
 * theirs say in which span of time, so the rest need not repeat.
 */
public final class Lineage {
  static final int MOST_SOURCES = 128;

  private final List<Source> sources;

  /** A file's stamp, and the times of its first and last row. */
  public static final class Source {
    public final Stamp stamp;
    public final long from;
    public final long to;

    private Source(Stamp stamp, long from, long to) {
      this.stamp = stamp;
      this.from = from;
      this.to = to;
    }
  }

  private Lineage(List<Source> sources) {
    this.sources = Collections.unmodifiableList(sources);
  }

  /** That of a file which was not compacted, as far as this process knows. */
  public static Lineage of(Stamp stamp, long from, long to) {
    return new Lineage(Collections.singletonList(new Source(stamp, from, to)));
  }

  /** Past the limit the earliest sources count as one, since backlogs are mostly recent. */
  public static Lineage merged(List<Lineage> files) {
    List<Source> all = new ArrayList<>();
    files.forEach(file -> all.addAll(file.sources));
    all.sort(Comparator.comparingLong(source -> source.to));
    while (all.size() > MOST_SOURCES) {
      Source one = all.remove(0);
      Source next = all.get(0);
      all.set(0, new Source(one.stamp.with(next.stamp), Math.min(one.from, next.from), next.to));
    }
    return new Lineage(all);
  }

  public List<Source> sources() {
    return sources;
  }
}
