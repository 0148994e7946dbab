package io.weir.iotdb.consensus;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * When a Region's WAL reached its indices, from a look each second, back to its oldest owed entry.
 */
final class WriteTimes {
  private static final int MOST_LOOKS = 128;

  /** For an index, the first time at which the WAL was seen to have it. */
  private final NavigableMap<Long, Long> timeMsByIndex = new TreeMap<>();

  /** When the oldest of the WAL's last {@code lag} entries was there at the latest. */
  synchronized OptionalLong oldestMs(long walIndex, long lag, long nowMs) {
    timeMsByIndex.putIfAbsent(walIndex, nowMs);
    timeMsByIndex.headMap(walIndex - lag, true).clear();
    timeMsByIndex.tailMap(walIndex, false).clear();
    if (timeMsByIndex.size() > MOST_LOOKS) {
      dropTheClosest();
    }
    return timeMsByIndex.isEmpty()
        ? OptionalLong.empty()
        : OptionalLong.of(timeMsByIndex.firstEntry().getValue());
  }

  /** Drops the look that says least: the one whose neighbours are closest in time. */
  private void dropTheClosest() {
    List<Long> inner =
        new ArrayList<>(
            timeMsByIndex
                .subMap(timeMsByIndex.firstKey(), false, timeMsByIndex.lastKey(), false)
                .keySet());
    timeMsByIndex.remove(
        Collections.min(
            inner,
            Comparator.comparingLong(
                index ->
                    timeMsByIndex.higherEntry(index).getValue()
                        - timeMsByIndex.lowerEntry(index).getValue())));
  }
}
