package io.weir.iotdb.backfill;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which entries one file of a WAL has. */
public final class WalFile {
  public final long version;
  public final long bytes;

  /** By node, the numbers of its first and last entry here. */
  final Map<Integer, Long> first = new HashMap<>();

  final Map<Integer, Long> last = new HashMap<>();

  /** The same of the entries that a crash has left without their names. */
  final Map<Integer, Long> lastNameless = new HashMap<>();

  /** The nodes whose last write here lacks its end. The next file may have that. */
  private final Set<Integer> unfinished = new HashSet<>();

  /** By the writer under whose name they are read, the last entries. */
  private final Map<Integer, Position> ends = new HashMap<>();

  /** Made when first asked for, after the last entry has been added. */
  private Progress asProgress;

  /** Whether a crash has left it with entries whose node is not known. */
  boolean anonymous;

  /** By node, its named entries in the order in which they came. */
  final Map<Integer, List<Run>> runs = new HashMap<>();

  /** Entries with consecutive numbers. */
  static final class Run {
    final long first;
    Position last;

    Run(Position only) {
      first = only.number;
      last = only;
    }
  }

  public WalFile(long version, long bytes) {
    this.version = version;
    this.bytes = bytes;
  }

  /** Adds an entry that is read under its node's name. */
  public WalFile add(int node, Position position) {
    count(node, position.number);
    List<Run> own = runs.computeIfAbsent(node, key -> new ArrayList<>());
    Run open = own.isEmpty() ? null : own.get(own.size() - 1);
    // The parts of one write have the same number.
    if (open != null
        && (position.number == open.last.number || position.number == open.last.number + 1)) {
      open.last = position;
    } else {
      own.add(new Run(position));
    }
    ends.merge(node, position, Position::later);
    return this;
  }

  /** Adds an entry that is read under a stand-in's name. Its node is negative if unknown. */
  public WalFile addNameless(int node, long number, int standIn, Position position) {
    if (node < 0) {
      anonymous = true;
    } else {
      count(node, number);
      lastNameless.merge(node, number, Math::max);
    }
    ends.merge(standIn, position, Position::later);
    return this;
  }

  /** The file's last entry of that node, which has that number, does not end its write. */
  public WalFile endsAmid(int node, long number) {
    if (number == last.get(node)) {
      unfinished.add(node);
    }
    return this;
  }

  /** By node, the number of its last write that ends here or before. */
  Map<Integer, Long> lastWhole() {
    Map<Integer, Long> whole = new HashMap<>(last);
    unfinished.forEach(node -> whole.put(node, last.get(node) - 1));
    return whole;
  }

  private void count(int node, long number) {
    first.merge(node, number, Math::min);
    last.merge(node, number, Math::max);
  }

  /** The least progress under which nothing of this file is owed. */
  public Progress ends() {
    if (asProgress == null) {
      asProgress = new Progress(ends);
    }
    return asProgress;
  }
}
