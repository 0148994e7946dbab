package io.weir.iotdb.host.consensus;

import java.io.File;
import java.util.Arrays;
import java.util.OptionalLong;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;
import org.apache.iotdb.db.storageengine.dataregion.wal.utils.WALFileStatus;
import org.apache.iotdb.db.storageengine.dataregion.wal.utils.WALFileUtils;

/** What the agent reads off a Region's WAL. */
public final class Wal {
  private Wal() {}

  /** The search index of the oldest entry that the WAL still has, or of its next one. */
  public static long firstIndex(ConsensusReqReader wal) {
    // A file is named after the last index before it.
    long before = wal.getCurrentSearchIndex();
    for (File file : files(wal)) {
      if (WALFileUtils.parseStatusCode(file.getName()) == WALFileStatus.CONTAINS_SEARCH_INDEX) {
        before = Math.min(before, WALFileUtils.parseStartSearchIndex(file.getName()));
      }
    }
    return before + 1;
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

  /**
   * Whether files have been deleted, so that the WAL does not reach back to the replica's start.
   */
  public static boolean hasLostFiles(ConsensusReqReader wal) {
    File[] files = files(wal);
    return files.length > 0 && WALFileUtils.parseVersionId(files[0].getName()) > 0;
  }

  /** Whether the host has set a file aside because it could not read it. */
  static boolean hasQuarantinedFile(ConsensusReqReader wal) {
    String[] names = wal instanceof WALNode ? ((WALNode) wal).getLogDirectory().list() : null;
    return names != null && Arrays.stream(names).anyMatch(name -> name.contains(".broken"));
  }

  /** When that file was last written. One that has gone gives 0. */
  public static long modifiedMs(ConsensusReqReader wal, long version) {
    return Arrays.stream(files(wal))
        .filter(file -> WALFileUtils.parseVersionId(file.getName()) == version)
        .mapToLong(File::lastModified)
        .max()
        .orElse(0);
  }

  /** The version of the file in which the entry with that index begins, if the WAL still has it. */
  public static OptionalLong versionWith(ConsensusReqReader wal, long index) {
    return Arrays.stream(files(wal))
        .map(File::getName)
        .filter(name -> WALFileUtils.parseStartSearchIndex(name) < index)
        .mapToLong(WALFileUtils::parseVersionId)
        .max();
  }

  /** How much of the nearer bound the files take, from the one that holds that index on. */
  static long retentionUsedPercent(
      ConsensusReqReader wal, long index, long mostBytes, long mostMs) {
    File[] files = files(wal);
    long bytes = 0;
    long oldestMs = System.currentTimeMillis();
    for (int i = files.length - 1; i >= 0; i--) {
      bytes += files[i].length();
      // The open file is not deleted, however old it is. One that has just gone gives 0.
      long modifiedMs = files[i].lastModified();
      oldestMs = i == files.length - 1 || modifiedMs == 0 ? oldestMs : modifiedMs;
      if (WALFileUtils.parseStartSearchIndex(files[i].getName()) < index) {
        break;
      }
    }
    return Math.max(
        percent(bytes, mostBytes), percent(System.currentTimeMillis() - oldestMs, mostMs));
  }

  private static long percent(long part, long whole) {
    return whole > 0 ? 100 * part / whole : 0;
  }
}
