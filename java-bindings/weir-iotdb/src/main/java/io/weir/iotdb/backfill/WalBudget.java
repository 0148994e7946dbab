package io.weir.iotdb.backfill;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Chooses the WAL files that subscriptions let go of, so that a node stays within its bound. */
public final class WalBudget<W> {
  /** IoTDB starts to hold writes back at four fifths of its throttle. */
  private static final int SHARE = 5;

  private final List<Held> wals = new ArrayList<>();

  private final class Held {
    final W wal;
    final Deque<WalFile> files;
    final long firstNeeded;
    long bytes;

    Held(W wal, List<WalFile> files, long firstNeeded) {
      this.wal = wal;
      this.files = new ArrayDeque<>(files);
      this.firstNeeded = firstNeeded;
      this.bytes = files.stream().mapToLong(file -> file.bytes).sum();
    }

    boolean startsUnneeded() {
      return !files.isEmpty() && files.getFirst().version < firstNeeded;
    }
  }

  /** Takes a WAL's finished files, the oldest first, and the first that a subscription is owed. */
  public void add(W wal, List<WalFile> files, long firstNeeded) {
    wals.add(new Held(wal, files, firstNeeded));
  }

  /** The bound unless a setting gives one. The files count as free, since they could be. */
  public long defaultLimit(long throttleBytes, long freeDiskBytes) {
    return Math.min(throttleBytes, freeDiskBytes + heldBytes()) / SHARE;
  }

  private long heldBytes() {
    return wals.stream().mapToLong(held -> held.bytes).sum();
  }

  /** How much of the limit the files take that are owed. The others go first, and cost nothing. */
  public long usedPercent(long limitBytes) {
    long owed = 0;
    for (Held held : wals) {
      for (WalFile file : held.files) {
        owed += file.version >= held.firstNeeded ? file.bytes : 0;
      }
    }
    return Math.min(100, 100 * owed / Math.max(1, limitBytes));
  }

  /**
   * For each WAL that must give files up, the first version that it keeps. Files that only a
   * topic's retention keeps go first, and then those of the largest backlog.
   */
  public Map<W, Long> cut(long limitBytes) {
    Map<W, Long> firstKept = new HashMap<>();
    for (long over = heldBytes() - limitBytes; over > 0; ) {
      Held chosen =
          Collections.max(
              wals, Comparator.comparing(Held::startsUnneeded).thenComparing(held -> held.bytes));
      WalFile file = chosen.files.removeFirst();
      chosen.bytes -= file.bytes;
      over -= file.bytes;
      firstKept.put(chosen.wal, file.version + 1);
    }
    return firstKept;
  }
}
