package io.weir.iotdb.host.consensus;

import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.weave.Keeps;
import java.util.HashMap;
import java.util.Map;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;

/** The writers under whose names WAL entries are read that a crash has left without their own. */
public final class StandIns {
  /** The repair that has the queues read them so. */
  public static final String PART = "crashed-wal";

  /** Real writers' ids fit a short. Each node has two stand-ins, as its files are its own. */
  private static final int FIRST = 1 << 16;

  /** {@code WALNode}. */
  public interface LogView {
    /** By version, the time of a file's nameless entries. */
    @Keeps("weirStamps")
    Map<Long, Long> weirStamps();

    @Keeps("weirStamps")
    void weirStamps(Map<Long, Long> stamps);
  }

  private StandIns() {}

  /** This node's stand-in for its own entries, or for replicated ones. */
  public static int writer(boolean local) {
    return FIRST + 2 * DataNodeFacts.nodeId() + (local ? 0 : 1);
  }

  public static boolean is(int writer) {
    return writer >= FIRST;
  }

  /** A replicated entry goes by its place. A local one has kept its search index. */
  public static long number(long fileVersion, int indexInFile) {
    return (fileVersion << Integer.SIZE) | indexInFile;
  }

  /** Kept, since every reader must give an entry the same time, while its file grows or goes. */
  public static long timeMs(ConsensusReqReader wal, long fileVersion) {
    LogView log = (LogView) wal;
    synchronized (log) {
      if (log.weirStamps() == null) {
        log.weirStamps(new HashMap<>());
      }
      return log.weirStamps().computeIfAbsent(fileVersion, key -> Wal.modifiedMs(wal, fileVersion));
    }
  }

  /** Whether a reader of this WAL has met nameless entries. */
  public static boolean areIn(ConsensusReqReader wal) {
    return ((LogView) wal).weirStamps() != null;
  }
}
