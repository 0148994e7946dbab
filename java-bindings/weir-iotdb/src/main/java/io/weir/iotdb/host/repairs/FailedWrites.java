package io.weir.iotdb.host.repairs;

import io.weir.iotdb.host.common.DataNodeFacts;
import io.weir.iotdb.host.common.OwnWrites;
import io.weir.iotdb.host.consensus.QueueView;
import io.weir.iotdb.host.consensus.Replicas;
import io.weir.iotdb.host.consensus.StandIns;
import io.weir.iotdb.host.consensus.Wal;
import io.weir.iotdb.host.consensus.WalSync;
import io.weir.iotdb.replica.Attempts;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import org.apache.iotdb.consensus.common.request.IndexedConsensusRequest;
import org.apache.iotdb.db.storageengine.dataregion.wal.io.ProgressWALReader;
import org.apache.iotdb.db.storageengine.dataregion.wal.io.WALMetaData;
import org.apache.iotdb.db.storageengine.dataregion.wal.node.WALNode;
import org.apache.iotdb.db.subscription.broker.consensus.ConsensusPrefetchingQueue;

/** Tells one reader of a WAL which writes failed on this node. The WAL does not mark them. */
public final class FailedWrites {
  private final ConsensusPrefetchingQueue queue;
  private final Map<Integer, Long> lastNumberByPeer = new HashMap<>();
  private Attempts ahead = new Attempts();

  FailedWrites(ConsensusPrefetchingQueue queue) {
    this.queue = queue;
  }

  /** It must be asked of each write that the reader hands over. */
  boolean includes(IndexedConsensusRequest write, WholeWrites.ReaderView reader) {
    int node = write.getNodeId();
    long number = write.getProgressLocalSeq();
    if (node == DataNodeFacts.nodeId()) {
      return includesOwn(number, write.getPhysicalTime(), reader.weirFragmentVersion());
    }
    // After a hole, the number before belongs to a write that is still owed.
    Long before = lastNumberByPeer.put(node, number);
    return reader.weirCutShort()
        && node >= 0
        && !StandIns.is(node)
        && (before == null || before >= number - 1);
  }

  private boolean includesOwn(long number, long timeMs, long version) {
    if (!isUsedUp(number)) {
      return true;
    }
    if (OwnWrites.numbersOf(Replicas.local(queue)).areUniqueFrom(number)) {
      return false;
    }
    if (!ahead.goesPast(number)) {
      ahead = readPast(number, version);
    }
    return ahead.hasLater(number, timeMs);
  }

  private boolean isUsedUp(long number) {
    if (number <= Replicas.lastFinishedWrite(queue)) {
      return true;
    }
    // A write is in the WAL a moment before it is counted.
    Lock writing = Replicas.writeLock(queue);
    writing.lock();
    try {
      return number <= Replicas.lastFinishedWrite(queue);
    } finally {
      writing.unlock();
    }
  }

  private Attempts readPast(long number, long version) {
    WALNode wal = (WALNode) QueueView.of(queue).weirWal();
    WalSync.await(wal);
    Attempts attempts = new Attempts();
    long last = wal.getCurrentWALFileVersion();
    for (long next = version; next <= last && !attempts.goesPast(number); next++) {
      WALMetaData footer = footer(wal, next);
      List<Short> nodes = footer.getNodeIds();
      for (int i = 0; i < nodes.size(); i++) {
        if (nodes.get(i) == DataNodeFacts.nodeId()) {
          attempts.add(footer.getLocalSeqs().get(i), footer.getPhysicalTimes().get(i));
        }
      }
    }
    return attempts;
  }

  /** The rows of a file that is gone or damaged come by backfill, so it counts as empty. */
  private static WALMetaData footer(WALNode wal, long version) {
    WALMetaData open = wal.getWALMetaDataSnapshot(version);
    return open != null
        ? open
        : Wal.file(wal, version).map(FailedWrites::footer).orElseGet(WALMetaData::new);
  }

  private static WALMetaData footer(File file) {
    try (ProgressWALReader reader = new ProgressWALReader(file)) {
      return reader.getMetaData();
    } catch (IOException damaged) {
      return new WALMetaData();
    }
  }
}
