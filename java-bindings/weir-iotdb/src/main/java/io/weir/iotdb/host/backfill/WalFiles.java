package io.weir.iotdb.host.backfill;

import io.weir.iotdb.backfill.WalFile;
import io.weir.iotdb.consensus.Progress.Position;
import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.consensus.StandIns;
import io.weir.iotdb.host.consensus.Wal;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.iotdb.db.storageengine.dataregion.wal.io.ProgressWALReader;
import org.apache.iotdb.db.storageengine.dataregion.wal.io.WALMetaData;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;

/** Learns from a WAL file's footer which entries it has. */
final class WalFiles {
  private WalFiles() {}

  static WalFile finished(WALNode wal, long version, File file) throws IOException {
    WalFile found = new WalFile(version, file.length());
    if (Wal.isEmpty(found.bytes)) {
      return found;
    }
    try (ProgressWALReader reader = new ProgressWALReader(file)) {
      WALMetaData footer = reader.getMetaData();
      if (footer.isRecoveredFromEntries()) {
        throw new IOException("its end is damaged");
      }
      boolean crashed = footer.getPhysicalTimes().stream().noneMatch(time -> time > 0);
      // A crash leaves a replicated entry nothing that tells it from a separator, but its body.
      boolean[] inserts = new boolean[footer.getBuffersSize().size()];
      while (crashed && reader.hasNext()) {
        byte type = reader.next().get();
        inserts[reader.getCurrentEntryIndex()] = Wal.isInsert(type);
      }
      describe(wal, found, footer, index -> inserts[index]);
      markUnfinished(found, reader);
      return found;
    }
  }

  /** A stop can cut a peer's write short. Only the entry itself tells, and not the footer. */
  private static void markUnfinished(WalFile file, ProgressWALReader reader) throws IOException {
    List<Short> nodes = reader.getMetaData().getNodeIds();
    for (short node : new HashSet<>(nodes)) {
      if (node >= 0 && node != DataNodeFacts.nodeId()) {
        reader.skipToEntryIndex(nodes.lastIndexOf(node));
        ByteBuffer entry = reader.next();
        if (Wal.isInsert(entry.get(0)) && Wal.isContinued(entry)) {
          file.endsAmid(node, reader.getCurrentEntryLocalSeq());
        }
      }
    }
  }

  /** Null unless that file is the open one. */
  static WalFile open(WALNode wal, long version) {
    WALMetaData soFar = wal.getWALMetaDataSnapshot(version);
    return soFar == null ? null : describe(wal, new WalFile(version, 0), soFar, index -> false);
  }

  /** Names each entry as the queues do. */
  private static WalFile describe(
      WALNode wal, WalFile file, WALMetaData footer, IntPredicate isInsert) {
    List<Long> times = footer.getPhysicalTimes();
    List<Short> nodes = footer.getNodeIds();
    List<Long> numbers = footer.getLocalSeqs();
    for (int i = 0; i < times.size(); i++) {
      int node = nodes.get(i);
      long number = numbers.get(i);
      if (node >= 0 && times.get(i) > 0) {
        file.add(node, new Position(times.get(i), number));
      } else if (node < 0 && number >= 0) {
        Position read = new Position(StandIns.timeMs(wal, file.version), number);
        file.addNameless(DataNodeFacts.nodeId(), number, StandIns.writer(true), read);
      } else if (node >= 0 || isInsert.test(i)) {
        Position read =
            new Position(StandIns.timeMs(wal, file.version), StandIns.number(file.version, i));
        file.addNameless(node, number, StandIns.writer(false), read);
      }
    }
    return file;
  }
}
