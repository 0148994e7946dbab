package io.weir.iotdb.host.common;

import java.util.Optional;
import org.apache.iotdb.commons.consensus.DataRegionId;
import org.apache.iotdb.consensus.IConsensus;
import org.apache.iotdb.consensus.iot.IoTConsensus;
import org.apache.iotdb.consensus.iot.IoTConsensusServerImpl;
import org.apache.iotdb.db.consensus.DataRegionConsensusImpl;

/** Finds this node's replica of a Region. */
public final class LocalReplica {
  private LocalReplica() {}

  /** Empty if it has none, and under another protocol than IoTConsensus. */
  public static Optional<IoTConsensusServerImpl> of(int region) {
    IConsensus replicas = DataRegionConsensusImpl.getInstance();
    return replicas instanceof IoTConsensus
        ? Optional.ofNullable(((IoTConsensus) replicas).getImpl(new DataRegionId(region)))
        : Optional.empty();
  }
}
