package io.weir.iotdb.backfill;

import io.weir.iotdb.consensus.Progress;
import io.weir.iotdb.consensus.Progress.Position;
import java.util.HashMap;
import java.util.Map;

/** Which entries one file of a WAL has. */
public final class WalFile {
  public final long version;
  public final long bytes;

  /** By node, the numbers of its first and last entry here. */
  final Map<Integer, Long> first = new HashMap<>();

  final Map<Integer, Long> last = new HashMap<>();

  /** The same of the entries that a crash has left without their names. */
  final Map<Integer, Long> lastNameless = new HashMap<>();

  /** By the writer under whose name they are read, the last entries. */
  private final Map<Integer, Position> ends = new HashMap<>();

  /** Whether a crash has left it with entries whose node is not known. */
  boolean anonymous;

  public WalFile(long version, long bytes) {
    this.version = version;
    this.bytes = bytes;
  }

  /** Adds an entry that is read under its node's name. */
  public WalFile add(int node, Position position) {
    count(node, position.number);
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

  private void count(int node, long number) {
    first.putIfAbsent(node, number);
    last.merge(node, number, Math::max);
  }

  /** The least progress under which nothing of this file is owed. */
  public Progress ends() {
    return new Progress(ends);
  }
}
