package io.weir.iotdb.backfill;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * By node, the number of its last write if that failed, was cut short or is under way. The WAL and
 * the files may show it, but a write with that number can still come. A progress that named it
 * would cover that write.
 */
public final class UnusedNumbers {
  private final Map<Integer, Long> byNode;

  private UnusedNumbers(Map<Integer, Long> byNode) {
    this.byNode = byNode;
  }

  /**
   * That of this node, whose next write gets it again.
   *
   * @param lastGiven the number of the last write that this process began
   * @param lastUsed that of the last which succeeded
   */
  public static UnusedNumbers own(int node, long lastGiven, long lastUsed) {
    return new UnusedNumbers(
        lastGiven > lastUsed ? Collections.singletonMap(node, lastGiven) : Collections.emptyMap());
  }

  /** Adds the writes of which that WAL has only a part, and which their nodes send again. */
  public UnusedNumbers andCutIn(WalContents wal) {
    return new UnusedNumbers(Stamp.highest(byNode, wal.cutWrites()));
  }

  /** The node's last number that a progress may name, given the last that was seen. */
  public long excludedFrom(int node, long seen) {
    return Long.valueOf(seen).equals(byNode.get(node)) ? seen - 1 : seen;
  }

  public Progress excludedFrom(Progress progress) {
    return shifted(progress, 0, -1);
  }

  /** That progress for the search for gaps, in which the numbers must not count as owed. */
  public Progress includedIn(Progress progress) {
    return shifted(progress, -1, 0);
  }

  /** Moves each position that lies at one distance from its node's number to the other. */
  private Progress shifted(Progress progress, long from, long to) {
    Map<Integer, Position> all = new HashMap<>(progress.byWriter());
    byNode.forEach(
        (node, number) -> {
          Position present = progress.of(node);
          if (present.number == number + from) {
            all.put(node, new Position(present.timeMs, number + to));
          }
        });
    return new Progress(all);
  }
}
