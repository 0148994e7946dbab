package io.weir.iotdb.host.consensus;

import java.io.File;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;
import org.apache.iotdb.db.storageengine.dataregion.wal.utils.WALFileUtils;

/** What the agent reads off a Region's WAL. */
public final class Wal {
  private Wal() {}

  /** The search index of the oldest entry that the WAL still has, or of its next one. */
  public static long firstIndex(ConsensusReqReader wal) {
    File[] files =
        wal instanceof WALNode
            ? WALFileUtils.listAllWALFiles(((WALNode) wal).getLogDirectory())
            : null;
    // A file is named after the last index before it.
    long before = wal.getCurrentSearchIndex();
    for (File file : files == null ? new File[0] : files) {
      before = Math.min(before, WALFileUtils.parseStartSearchIndex(file.getName()));
    }
    return before + 1;
  }
}
