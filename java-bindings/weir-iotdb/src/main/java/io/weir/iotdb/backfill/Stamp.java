package io.weir.iotdb.backfill;

import io.weir.iotdb.consensus.Progress;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * What IoTDB notes on a TsFile about the origin of its rows. A compacted file has the highest of
 * its sources' figures.
 */
public final class Stamp {
  public static final Stamp NONE = new Stamp(Collections.emptyMap(), Collections.emptyMap());

  /** By node, the last of that node's writes that the file has. */
  public final Map<Integer, Long> entries;

  /**
   * By node, the rising number that it gave to a file which it loaded or recovered after a crash.
   * Such a file names no entries. All replicas of a loaded file have the same number.
   */
  public final Map<Integer, Long> arrivals;

  public Stamp(Map<Integer, Long> entries, Map<Integer, Long> arrivals) {
    this.entries = Collections.unmodifiableMap(new HashMap<>(entries));
    this.arrivals = Collections.unmodifiableMap(new HashMap<>(arrivals));
  }

  public Stamp with(Stamp other) {
    return new Stamp(highest(entries, other.entries), highest(arrivals, other.arrivals));
  }

  static Map<Integer, Long> highest(Map<Integer, Long> one, Map<Integer, Long> other) {
    Map<Integer, Long> both = new HashMap<>(one);
    other.forEach((node, number) -> both.merge(node, number, Math::max));
    return both;
  }

  /** Whether the file may have rows that are not committed. One without a stamp always may. */
  public boolean isPast(Progress progress) {
    return (entries.isEmpty() && arrivals.isEmpty())
        || entries.entrySet().stream()
            .anyMatch(last -> last.getValue() > progress.of(last.getKey()).number)
        || arrivedAfter(progress);
  }

  public boolean arrivedAfter(Progress progress) {
    return arrivals.entrySet().stream()
        .anyMatch(last -> last.getValue() > progress.of(Marks.arrivals(last.getKey())).number);
  }

  /** Whether a file with this stamp may have been compacted from that arrival. */
  public boolean mayHold(Stamp arrival) {
    return highest(arrivals, arrival.arrivals).equals(arrivals);
  }
}
