package io.weir.iotdb.pipe;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The order in which a topic delivers the files of one Region. */
public final class FileOrder {
  private FileOrder() {}

  /** The times of a file's rows, with both ends. */
  public static final class Span {
    private final long partition;
    private final long first;
    private final long last;

    public Span(long partition, long first, long last) {
      this.partition = partition;
      this.first = first;
      this.last = last;
    }

    public boolean overlaps(Span other) {
      return partition == other.partition && first <= other.last && other.first <= last;
    }
  }

  /**
   * Sorts files by the time of their first row, but moves none before a file that it may overwrite.
   *
   * @param files where two have a value for one time, the database keeps that of the later
   */
  public static <F> void sortOldestFirst(List<F> files, Function<F, Span> spanOf) {
    IdentityHashMap<F, Long> places = new IdentityHashMap<>();
    Map<Long, List<Placed>> byPartition = new HashMap<>();
    for (F file : files) {
      Span span = spanOf.apply(file);
      List<Placed> earlier = byPartition.computeIfAbsent(span.partition, key -> new ArrayList<>());
      long place = span.first;
      for (Placed other : earlier) {
        if (other.span.overlaps(span)) {
          place = Math.max(place, other.place);
        }
      }
      earlier.add(new Placed(span, place));
      places.put(file, place);
    }
    files.sort(Comparator.comparing(places::get));
  }

  private static final class Placed {
    final Span span;
    final long place;

    Placed(Span span, long place) {
      this.span = span;
      this.place = place;
    }
  }
}
