package org.apache.iotdb.consensus.iot;

import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.iotdb.consensus.iot.log.ConsensusReqReader;

/** Stand-in: a Region's replica, whose WAL is empty. */
public final class IoTConsensusServerImpl implements ConsensusReqReader {
  final Lock stateMachineLock = new ReentrantLock();

  public List<?> getConfiguration() {
    return List.of();
  }

  public long getSearchIndex() {
    return 0;
  }

  public ConsensusReqReader getConsensusReqReader() {
    return this;
  }

  @Override
  public long getCurrentSearchIndex() {
    return 0;
  }

  @Override
  public long getCurrentWALFileVersion() {
    return 0;
  }

  @Override
  public long getTotalSize() {
    return 0;
  }

  @Override
  public void setSafelyDeletedSearchIndex(long index) {}

  @Override
  public ReqIterator getReqIterator(long index) {
    throw new UnsupportedOperationException();
  }
}
