package io.weir.iotdb.backfill;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import java.util.HashMap;
import java.util.Map;

/**
 * The number of a node's last write, if that failed or is under way. The WAL and the files may show
 * it, but the next write can get it again. A progress that named it would cover that write.
 */
public final class UnusedNumber {
  private final int node;
  private final long number;
  private final boolean exists;

  /**
   * @param lastGiven the number of the last write that this process began
   * @param lastUsed that of the last which succeeded
   */
  public UnusedNumber(int node, long lastGiven, long lastUsed) {
    this.node = node;
    this.number = lastGiven;
    this.exists = lastGiven > lastUsed;
  }

  /** The node's last number that a progress may name, given the last that was seen. */
  public long excludedFrom(long seen) {
    return exists && seen == number ? number - 1 : seen;
  }

  public Progress excludedFrom(Progress progress) {
    return renumbered(progress, number, number - 1);
  }

  /** That progress for the search for gaps, in which the number must not count as owed. */
  public Progress includedIn(Progress progress) {
    return renumbered(progress, number - 1, number);
  }

  private Progress renumbered(Progress progress, long from, long to) {
    Position own = progress.of(node);
    if (!exists || own.number != from) {
      return progress;
    }
    Map<Integer, Position> all = new HashMap<>(progress.byWriter());
    all.put(node, new Position(own.timeMs, to));
    return new Progress(all);
  }
}
