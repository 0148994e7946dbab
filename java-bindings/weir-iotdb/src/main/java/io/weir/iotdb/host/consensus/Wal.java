package io.weir.iotdb.host.consensus;

import java.io.File;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.queryengine.plan.planner.plan.node.write.SearchNode;
import org.apache.iotdb.db.storageengine.dataregion.wal.buffer.WALEntryType;
import org.apache.iotdb.db.storageengine.dataregion.wal.io.WALFileVersion;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;
import org.apache.iotdb.db.storageengine.dataregion.wal.utils.WALFileUtils;

/** What the agent reads off a Region's WAL. */
public final class Wal {
  /** Where an entry has its index: after its type, its memtable's id and its node's type. */
  public static final int INDEX_OFFSET = Byte.BYTES + Long.BYTES + Short.BYTES;

  private static final EnumSet<WALEntryType> INSERTS =
      EnumSet.of(
          WALEntryType.INSERT_ROW_NODE,
          WALEntryType.INSERT_ROWS_NODE,
          WALEntryType.INSERT_TABLET_NODE);

  private Wal() {}

  /** Whether an entry with that first byte has rows. */
  public static boolean isInsert(byte type) {
    return INSERTS.contains(WALEntryType.valueOf(type));
  }

  /** Whether that entry is a fragment of a write, and not its last. */
  public static boolean isContinued(ByteBuffer entry) {
    return entry.limit() >= INDEX_OFFSET + Long.BYTES
        && !SearchNode.isLastFragment(entry.getLong(INDEX_OFFSET));
  }

  /** Whether a file of that length has its header at most. */
  public static boolean isEmpty(long bytes) {
    return bytes <= WALFileVersion.V3.getVersionBytes().length;
  }

  /** The WAL's files, the oldest first. The last is open. */
  public static File[] files(ConsensusReqReader wal) {
    File[] files =
        wal instanceof WALNode
            ? WALFileUtils.listAllWALFiles(((WALNode) wal).getLogDirectory())
            : null;
    if (files == null) {
      return new File[0];
    }
    WALFileUtils.ascSortByVersionId(files);
    return files;
  }

  /** The file of that version, unless it has gone. */
  public static Optional<File> file(ConsensusReqReader wal, long version) {
    return Arrays.stream(files(wal))
        .filter(file -> WALFileUtils.parseVersionId(file.getName()) == version)
        .findAny();
  }

  /** When that file was last written. One that has gone gives 0. */
  public static long modifiedMs(ConsensusReqReader wal, long version) {
    return file(wal, version).map(File::lastModified).orElse(0L);
  }

  /** The version of the file in which the entry with that index begins, if the WAL still has it. */
  public static OptionalLong versionWith(ConsensusReqReader wal, long index) {
    return Arrays.stream(files(wal))
        .map(File::getName)
        .filter(name -> WALFileUtils.parseStartSearchIndex(name) < index)
        .mapToLong(WALFileUtils::parseVersionId)
        .max();
  }
}
